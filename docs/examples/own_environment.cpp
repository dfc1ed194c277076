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
  const rung::Span<const float> rates = teacher.success_rates();
  while (rates[Dock::kTasks - 1] < 0.9F && trainer.episodes() < 200000) {
    check(trainer.step(teacher));
  }

  std::printf("After %d episodes the robot docks from the far end %.0f%% of the time.\n",
              static_cast<int>(trainer.episodes()), 100.0 * rates[Dock::kTasks - 1]);
  return rates[Dock::kTasks - 1] >= 0.9F ? 0 : 1;
}
