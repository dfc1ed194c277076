// The Pendulum speed workload, to show its size. Emulating all of it would take minutes, so it
// runs the first of its 75 updates.
#include "board.hpp"
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/teach/uniform.hpp"
#include "rung/train/trainer.hpp"

namespace {

// The same minibatches, in smaller pieces.
constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape = rung::kSpeedWorkloadShape;
  shape.micro_batch = 8;
  return shape;
}();

rung::Uniform<rung::Discrete<1>> teacher;
rung::Ppo<rung::Pendulum, kShape> learner;
rung::Trainer<rung::Pendulum, kShape.environments> trainer;

}  // namespace

rung::Status run_image() {
  RUNG_TRY(teacher.init({}));
  RUNG_TRY(learner.init(rung::speed_workload_problem().learner));
  RUNG_TRY(trainer.init(learner));
  while (learner.updates() == 0) RUNG_TRY(trainer.step(teacher));
  board::report("minibatches", static_cast<std::uint32_t>(learner.minibatches_applied()));
  return rung::require(learner.minibatches_applied() == 32, rung::Code::wrong_size, "the update");
}
