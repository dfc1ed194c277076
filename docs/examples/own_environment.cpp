// The built-in PPO learns the environment of dock.hpp, under a teacher, without a heap.
#include "check.hpp"
#include "dock.hpp"

constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape;
  shape.hidden = {32, 32};
  shape.rollout_steps = 512;
  return shape;
}();

static rung::Learnability<rung::Discrete<Dock::kTasks>> teacher;
static rung::Ppo<Dock, kShape> learner;
static rung::Trainer<Dock> trainer;

int main() {
  check(teacher.init({}));
  check(learner.init());
  check(trainer.init(learner));
  while (trainer.episodes() < 10000) check(trainer.step(teacher));

  const float hardest = teacher.success_rates()[Dock::kTasks - 1];
  std::printf("The robot docks from the far end %.0f%% of the time.\n", 100.0 * hardest);
  return hardest > 0.6F ? 0 : 1;
}
