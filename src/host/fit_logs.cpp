#include <algorithm>

#include "rung/host/files.hpp"
#include "rung/host/log_file.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"

namespace rung::host {

Stored fit_logs(std::vector<std::string> paths, MetaConfig config, int threads,
                const std::function<void(const std::string&)>& note) {
  // As many as meta-training would have made on the way to a few hundred lifetimes.
  constexpr int kUpdates = 6;
  // The model must not depend on the order in which a shell lists the shards.
  std::sort(paths.begin(), paths.end());
  config.live_after = static_cast<int>(kMaxCount);
  LoggedSpace space;
  std::optional<HeapMetaTrainer> trainer;
  bool any_solved = false;
  for (const std::string& path : paths) {
    const std::string text = read_file(path, kMostLogMegabytes);
    const LogSummary summary =
        parse_log(path, text, [&](const LoggedSpace& logged, const LifetimeRecord& record) {
          if (!trainer) trainer.emplace(config, (space = logged).view());
          if (!(logged == space)) throw Error("this lifetime has other tasks than the first one");
          check(trainer->tell(record));
          for (const Event& event : record.events)
            any_solved = any_solved || event.kind == EventKind::solved;
        });
    if (summary.cut_short) {
      note(path + " is cut short: its unfinished lifetime is left out, and " +
           std::to_string(summary.lifetimes) + " are kept");
    }
  }
  if (!trainer)
    throw Error("there is no whole lifetime, from a start row to an end row, in " +
                join(paths, ", "));
  if (config.method == Method::mmacl && !any_solved) {
    throw Error("no lifetime in the logs has a solved row, so there is nothing to tune mmacl for");
  }
  if (trainer->remembered() < trainer->told()) {
    throw Error("the replay buffer holds " + std::to_string(trainer->remembered()) + " of the " +
                std::to_string(trainer->told()) +
                " lifetimes: raise replay_megabytes, or give fewer (the limit is 32,768)");
  }
  ThreadPool pool(threads);
  for (int update = 0; update < kUpdates; ++update) check(trainer->update(pool));
  return trainer->stored();
}

}  // namespace rung::host
