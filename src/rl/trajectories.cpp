#include "rung/rl/trajectories.hpp"

#include <algorithm>
#include <cmath>

namespace rung {

void Trajectories::start_rollout() {
  ended_count = 0;
  for (Trajectory& trajectory : running) trajectory.first = trajectory.last = kNoStep;
}

void Trajectories::end_episode(int environment) {
  ended[ended_count++] = running[environment];
  running[environment] = {};
}

void Trajectories::score(Span<const float> advantages, Span<const int> successors) {
  const auto add_advantages = [&](Trajectory& trajectory) {
    for (int step = trajectory.first; step != kNoStep; step = successors[step]) {
      trajectory.steps += 1.0F;
      trajectory.absolute_sum += std::abs(advantages[step]);
      trajectory.positive_sum += std::max(advantages[step], 0.0F);
    }
  };
  for (Trajectory& trajectory : running) add_advantages(trajectory);
  for (score_count = 0; score_count < ended_count; ++score_count) {
    Trajectory& episode = ended[score_count];
    add_advantages(episode);
    scores[score_count] = {episode.lesson, episode.absolute_sum / episode.steps,
                           episode.positive_sum / episode.steps};
  }
}

void Trajectory::fields(Archive& archive, int rollout_size) {
  archive.field(lesson);
  archive.field(first, kNoStep, rollout_size - 1);
  archive.field(last, kNoStep, rollout_size - 1);
  archive.field(sequence_steps, 0, 1 << 30);
  archive.field(steps);
  archive.field(absolute_sum);
  archive.field(positive_sum);
}

}  // namespace rung
