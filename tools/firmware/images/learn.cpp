// A teacher and PPO learn contextual CartPole from scratch on the chip. Each turn of the loop is
// what a control loop would do in one period: one step of the world, or one slice of learning.
#include "board.hpp"
#include "cart_pole_setup.hpp"
#include "rung/teach/space.hpp"

namespace {

rung::Space<Poles> teacher;
rung::Ppo<rung::CartPole, kShape> learner;
rung::Trainer<rung::CartPole> trainer;

}  // namespace

rung::Status run_image() {
  RUNG_TRY(teacher.init({}, kPoles));
  RUNG_TRY(learner.init(learner_config()));
  RUNG_TRY(trainer.init(learner));

  float mean_return = 0.0F;
  RUNG_TRY(examine(learner.policy(), mean_return));
  board::report("first_mean_return", static_cast<std::uint32_t>(mean_return));
  std::uint32_t longest_slice = 0;
  while (mean_return < kSolvedReturn && learner.updates() < 100) {
    for (const std::uint64_t before = learner.updates(); learner.updates() == before;) {
      const board::Stopwatch stopwatch;
      RUNG_TRY(trainer.step(teacher, nullptr, 1));
      longest_slice = std::max(longest_slice, stopwatch.instructions());
    }
    RUNG_TRY(examine(learner.policy(), mean_return));
  }
  board::report("mean_return", static_cast<std::uint32_t>(mean_return));
  board::report("steps", static_cast<std::uint32_t>(trainer.steps()));
  board::report("instructions", longest_slice);
  return rung::require(mean_return >= kSolvedReturn, rung::Code::too_small, "the mean return");
}
