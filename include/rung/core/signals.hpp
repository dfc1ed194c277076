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

// How much the critic was surprised by the episode of one recorded lesson.
struct LessonScore {
  std::uint64_t serial = 0;
  float mean_absolute_advantage = 0.0F;
  float mean_positive_advantage = 0.0F;
};

}  // namespace rung
