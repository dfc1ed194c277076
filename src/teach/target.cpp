#include "rung/teach/target.hpp"

namespace rung {

void TargetCore::weigh(Span<float> weights) const {
  weights.fill(0.0F);
  weights[target().index] = 1.0F;
}

Lesson TargetCore::draw(Rng& rng) const {
  Lesson lesson;
  lesson.task = target();
  if (!space().finite()) return lesson;
  lesson.probability = 1.0F;
  return allowed(lesson.task.index) ? lesson : draw_uniform(rng);
}

}  // namespace rung
