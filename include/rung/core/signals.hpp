// What a learner reports and a teacher reads. Neither knows the other's type.
#pragma once

#include <cstdint>

namespace rung {

// Means over one learner update.
struct Losses {
  float policy = 0.0F;
  float value = 0.0F;
  float entropy = 0.0F;
};

// How one PPO update went.
struct UpdateStatistics {
  // How far the policy had moved from the one that collected the steps, as a mean over minibatches.
  float kl = 0.0F;
  // The share of steps whose probability ratio lay outside the clip range.
  float clip_fraction = 0.0F;
  // Of the returns, by the critic before the update: 1 is perfect, and 0 no better than their mean.
  float explained_variance = 0.0F;
};

// How much the critic was surprised by the episode of one recorded lesson.
struct LessonScore {
  std::uint64_t serial = 0;
  float mean_absolute_advantage = 0.0F;
  float mean_positive_advantage = 0.0F;
};

}  // namespace rung
