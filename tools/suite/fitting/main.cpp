// Fits and examines mmacl's general model. It links only the training families.
//
//   rung-general fit START --out FILE --checkpoint FILE [settings of SearchConfig]
//   rung-general score MODEL... [--problems N] [--first-seed N]
//   rung-general ablate MODEL [--problems N] [--first-seed N]
#include <cstdio>
#include <filesystem>
#include <numeric>

#include "ablation.hpp"
#include "rung/host/files.hpp"
#include "rung/host/stored.hpp"
#include "rung/lab/flags.hpp"
#include "search.hpp"

namespace rung::suite {
namespace {

constexpr int kGenerationsPerSave = 10;

void fit(lab::Flags& flags, host::ThreadPool& pool) {
  SearchConfig config;
  flags.apply(config);
  const std::string out = flags.required("out");
  const std::string checkpoint = flags.required("checkpoint");
  flags.finish(1, 1);
  Search search(config, read_weights(flags.files()[0]));
  if (std::filesystem::exists(checkpoint)) {
    const std::string text = host::read_file(checkpoint, 1);
    const std::vector<std::uint8_t> bytes(text.begin(), text.end());
    host::check(load_whole(read_only_storage(bytes), search), checkpoint);
  }
  while (search.generations() < config.generations) {
    search.run_generation(pool);
    if (search.generations() % kGenerationsPerSave != 0) continue;
    std::vector<std::uint8_t> bytes(checkpoint_bytes(search));
    host::check(save(buffer_storage(bytes), search));
    host::replace_file(checkpoint, std::string(bytes.begin(), bytes.end()));
    write_weights(out, search.result());
    const std::vector<float>& gains = search.gains();
    const double mean = std::reduce(gains.begin(), gains.end()) / static_cast<double>(gains.size());
    std::printf("generation %d: with noise, %.2f times uniform's pace; the worst family %.2f\n",
                search.generations(), std::exp(mean),
                std::exp(*std::min_element(gains.begin(), gains.end())));
    std::fflush(stdout);
  }
  write_weights(out, search.result());
}

void run(const std::string& command, lab::Flags flags) {
  host::ThreadPool pool(lab::read_threads(flags));
  if (command == "fit") return fit(flags, pool);
  if (command != "score" && command != "ablate") throw lab::UsageError("use fit, score or ablate");
  const Sample sample{flags.count("first_seed", 0, 1ULL << 32U).value_or(400001),
                      static_cast<int>(flags.count("problems", 1, 1U << 20U).value_or(3200))};
  flags.finish(1, command == "score" ? 16 : 1);
  const lab::Table table = command == "score"
                               ? score_models(flags.files(), sample, pool)
                               : ablate(read_weights(flags.files()[0]), sample, pool);
  std::fputs(table.markdown().c_str(), stdout);
}

}  // namespace
}  // namespace rung::suite

int main(int argc, char** argv) try {
  rung::suite::run(argc > 1 ? argv[1] : "",
                   rung::lab::Flags({argv + std::min(argc, 2), argv + argc}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "rung-general: %s\n", error.what());
  return 1;
}
