// Two releases of one firmware, by RUNG_RELEASE. The first trains and saves. The second has one
// more task, a new target and a shorter rollout. It boots from that flash with the manual's code,
// and must act exactly as the first did, aim at its own target, and go on learning.
#include "cart_pole_setup.hpp"
#include "file_flash.hpp"
#include "rung/rung.hpp"

namespace {

using rung::Code;
using rung::require;
using rung::Status;

constexpr bool kUpdated = RUNG_RELEASE == 2;
constexpr int kTasks = kUpdated ? 5 : 4;
constexpr int kTarget = kTasks - 1;
constexpr rung::PpoShape kOwnShape = [] {
  rung::PpoShape shape = kShape;
  if (kUpdated) shape.rollout_steps /= 2;
  return shape;
}();

using Tasks = rung::Instances<kTasks, 1>;
rung::TargetOnly<Tasks> teacher;
rung::Ppo<rung::CartPole, kOwnShape> learner;
rung::Trainer<rung::CartPole> trainer;

[[gnu::noinline]] Status power_on() {
  RUNG_TRY(attach_flash());
  decltype(teacher)::Config config;
  config.target = kTarget;
  RUNG_TRY(teacher.init(config, Tasks{rung::Span(kHalfLengths, kTasks)}));
  RUNG_TRY(learner.init(learner_config()));
  RUNG_TRY(restore(teacher, learner));
  return trainer.init(learner);
}

Status train(std::uint64_t updates, float& mean_return) {
  for (const std::uint64_t last = learner.updates() + updates; learner.updates() < last;)
    RUNG_TRY(trainer.step(teacher));
  return examine(learner.policy(), mean_return);
}

Status first_release() {
  float mean_return = 0.0F;
  while (mean_return < kSolvedReturn && learner.updates() < 100) RUNG_TRY(train(1, mean_return));
  RUNG_TRY(require(mean_return >= kSolvedReturn, Code::too_small, "the mean return"));
  for (int step = 0; step < 50; ++step) RUNG_TRY(trainer.step(teacher));  // Into a rollout.
  RUNG_TRY(train(0, mean_return));
  board::report("return_per_mille", static_cast<std::uint32_t>(1000.0F * mean_return));
  board::report("weights", rung::checksum_of(learner.weights()));
  return slots().save(teacher, learner);
}

Status second_release() {
  float mean_return = 0.0F;
  RUNG_TRY(train(0, mean_return));
  board::report("return_per_mille", static_cast<std::uint32_t>(1000.0F * mean_return));
  board::report("weights", rung::checksum_of(learner.weights()));
  RUNG_TRY(require(parts_afresh > 0, Code::missing, "the report"));
  RUNG_TRY(require(teacher.target().index == kTarget, Code::changed, "the target"));
  const rung::Lesson lesson = teacher.next();
  RUNG_TRY(require(lesson.task.index == kTarget, Code::changed, "the lesson's task"));
  RUNG_TRY(teacher.abandon(lesson));
  RUNG_TRY(train(5, mean_return));
  board::report("return_5_updates_later", static_cast<std::uint32_t>(mean_return));
  return slots().save(teacher, learner);
}

}  // namespace

Status run_image() {
  RUNG_TRY(power_on());
  return kUpdated ? second_release() : first_release();
}
