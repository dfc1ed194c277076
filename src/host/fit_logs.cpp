#include <algorithm>

#include "rung/host/files.hpp"
#include "rung/host/log_file.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"

namespace rung::host {

Stored fit_logs(std::vector<std::string> paths, const MetaConfig& config, int threads,
                const std::function<void(const std::string&)>& note) {
  // The model must not depend on the order in which a shell lists the shards.
  std::sort(paths.begin(), paths.end());
  LoggedSpace space;
  std::optional<LifetimeFit> fit;
  for (const std::string& path : paths) {
    const std::string text = read_file(path, kMostLogMegabytes);
    const LogSummary summary =
        parse_log(path, text, [&](const LoggedSpace& logged, const LifetimeRecord& record) {
          if (!fit) fit.emplace(config, (space = logged).view());
          if (!(logged == space)) throw Error("this lifetime has other tasks than the first one");
          fit->add(record);
        });
    if (summary.cut_short) {
      note(path + " is cut short: its unfinished lifetime is left out, and " +
           std::to_string(summary.lifetimes) + " are kept");
    }
  }
  if (!fit)
    throw Error("there is no whole lifetime, from a start row to an end row, in " +
                join(paths, ", "));
  return fit->finish(threads, note);
}

}  // namespace rung::host
