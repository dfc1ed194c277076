#include "rung/teach/accel.hpp"

#include <cmath>

namespace rung {

void AccelCore::start(const Config& config, const Buffers& buffers) {
  PlrCore::start(config, buffers);
  mutation_ = config.mutation;
  mutation_sd_ = config.mutation_sd;
  mutation_probability_ = config.mutation_probability;
}

Lesson AccelCore::new_level(Rng& rng) const {
  if (!replaying() || !rng.chance(mutation_probability_)) return draw_uniform(rng);
  Lesson lesson;
  lesson.task = buffer().levels().get(space(), buffer().draw(rng, lessons_issued()));
  if (mutation_.apply != nullptr) {
    mutation_.apply(mutation_.context, lesson.task, rng);
  } else {
    step_at_random(lesson.task, rng);
  }
  if (!permits(lesson.task)) return draw_uniform(rng);
  if (space().finite()) lesson.task = space().task(lesson.task.index);
  return lesson;
}

void AccelCore::step_at_random(Task& level, Rng& rng) const {
  if (space().kind == SpaceKind::discrete) {
    const float step = mutation_sd_ * static_cast<float>(space().tasks) * rng.normal();
    level.index += static_cast<int>(step + std::copysign(1.0F, step));
    return;
  }
  for (int dim = 0; dim < space().dims; ++dim) {
    level.context[dim] += mutation_sd_ * (space().high[dim] - space().low[dim]) * rng.normal();
  }
  clip(level);
  if (!space().finite()) return;
  level.index = space().nearest_instance(
      level, [&](int task) { return task != level.index && allowed(task); });
}

}  // namespace rung
