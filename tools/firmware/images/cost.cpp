// One teacher under the drill, to measure it. RUNG_TEACHER names its core. A teacher over finite
// spaces gets 4 tasks, and any other a box of 3 dimensions.
#include "board.hpp"
#include "drill.hpp"
#include "paper_model.hpp"
#include "rung/rung.hpp"

namespace {

using Core = rung::RUNG_TEACHER;
constexpr auto kSpace = [] {
  if constexpr (Core::kTraits.spaces.discrete) {
    return rung::Discrete<4>();
  } else {
    return rung::Box<3>{{0.0F, 0.0F, 0.0F}, {1.0F, 1.0F, 1.0F}};
  }
}();
rung::Owning<Core, std::remove_const_t<decltype(kSpace)>> teacher;

template <class Config>
[[gnu::noinline]] rung::Status start() {
  Config config;
  config.target = rung::Task();
  if constexpr (std::is_same_v<Config, rung::MmAclPaperConfig>) config.model = &kPaperModel;
  if constexpr (std::is_same_v<Config, rung::ManualConfig>) config.stage_tasks = {0};
  if constexpr (std::is_same_v<Config, rung::SpdlConfig>) config.value_threshold = {0.2F};
  return teacher.init(config, kSpace);
}

}  // namespace

rung::Status run_image() {
  constexpr std::uint32_t kEpisodes = 2000;
  RUNG_TRY(start<decltype(teacher)::Config>());
  rung::tools::Drill drill(teacher);
  std::uint32_t total = 0;
  std::uint32_t most = 0;
  for (std::uint32_t episode = 0; episode < kEpisodes; ++episode) {
    const board::Stopwatch stopwatch;
    RUNG_TRY(drill.episode());
    const std::uint32_t instructions = stopwatch.instructions();
    total += instructions;
    most = std::max(most, instructions);
  }
  board::print(teacher.name());
  board::print(" is the teacher\n");
  board::report("mean_instructions", total / kEpisodes);
  board::report("instructions", most);
  return {};
}
