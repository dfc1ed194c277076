// The exported mmacl model, deciding from the history of a real lifetime on the host. Its task
// probabilities must agree with the host's after every update.
#include <cmath>

#include "board.hpp"
#include "mmacl_model.hpp"
#include "rung/teach/mmacl.hpp"

namespace {

struct RecordedEpisode {
  std::uint8_t task;
  bool success;
};
struct RecordedUpdate {
  RecordedEpisode episodes[4];
  float probabilities[4];
};
#include "history.inc"

// In flash, with the model's weights.
constexpr rung::MmAclConfig kConfig{{/*seed=*/1, /*target=*/0}, &kMmAclModel};
rung::MmAcl<rung::Discrete<4>, rung::kDefaultModelUnits, /*OpenLessons=*/32> teacher;
rung::Lesson lesson;  // It lasts as long as its episode.

[[gnu::noinline]] void start_episode() { lesson = teacher.next(); }

[[gnu::noinline]] rung::Status report_update() { return teacher.update({}); }

// The four decisions and results of one update, and the update.
rung::Status replay(const RecordedUpdate& update) {
  for (const RecordedEpisode& episode : update.episodes) {
    start_episode();
    lesson.task.index = episode.task;
    RUNG_TRY(teacher.record(lesson, {0.0F, episode.success}));
  }
  return report_update();
}

}  // namespace

rung::Status run_image() {
  RUNG_TRY(teacher.init(kConfig));
  std::uint32_t most_instructions = 0;
  float largest_gap = 0.0F;
  float probabilities[4];
  for (const RecordedUpdate& update : kHistory) {
    const board::Stopwatch stopwatch;
    RUNG_TRY(replay(update));
    most_instructions = std::max(most_instructions, stopwatch.instructions());
    RUNG_TRY(teacher.probabilities(probabilities));
    RUNG_TRY(
        rung::require(rung::all_usable(probabilities), rung::Code::not_finite, "a probability"));
    for (int task = 0; task < 4; ++task)
      largest_gap =
          std::max(largest_gap, std::abs(probabilities[task] - update.probabilities[task]));
  }
  for (const float probability : probabilities)
    board::report("task_per_mille", static_cast<std::uint32_t>(1000.0F * probability));
  board::report("instructions", most_instructions);
  board::report("gap_to_host_per_billion", static_cast<std::uint32_t>(1e9F * largest_gap));
  return rung::require(largest_gap <= 1e-4F, rung::Code::out_of_range,
                       "the gap to the host's probabilities");
}
