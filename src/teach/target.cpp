#include "rung/teach/target.hpp"

namespace rung {

Lesson TargetCore::draw(Rng& rng) const {
  if (space().finite()) return Teacher::draw(rng);
  Lesson lesson;
  for (int dim = 0; dim < space().dims; ++dim) {
    const auto [low, high] = aimed_bounds(dim);
    lesson.task.context[dim] = std::min(rng.uniform(low, high), high);
  }
  return lesson;
}

void TargetCore::on_aim() {
  weights().set_all([&](int task) { return aim().tasks().contains(task) ? 1.0F : 0.0F; });
}

}  // namespace rung
