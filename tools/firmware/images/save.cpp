// Saves 64 KB in slices while act() and observe() run in a timer interrupt and the teacher goes on.
// What is loaded afterwards must be what was there when the save began.
#include "file_flash.hpp"
#include "rung/rung.hpp"

namespace {

using rung::Code;
using rung::require;
using rung::Status;

struct Arm {
  using Observation = rung::Reals<4>;
  using Action = rung::Reals<1>;
};

constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape;
  shape.hidden = {48, 50};
  shape.rollout_steps = 64;
  shape.micro_batch = 2;
  shape.interruptible = true;
  return shape;
}();
rung::MmAcl<rung::Discrete<4>> teacher;
rung::Ppo<Arm, kShape> learner;
rung::SlicedSave<3072> saving;

rung::Rng noise;
volatile std::uint32_t periods = 0;
volatile bool refused = false;

void control() {
  const Arm::Observation observation{noise.uniform(), noise.uniform(), noise.uniform(), 1.0F};
  Arm::Action action{};
  if (!learner.act(observation, action).ok() || !learner.observe({observation, action[0]}).ok())
    refused = true;
  periods = periods + 1;
}

Status power_on() {
  RUNG_TRY(teacher.init({}));
  rung::PpoConfig config;
  config.epochs = 1;
  RUNG_TRY(learner.init(config));
  return restore(teacher, learner);
}

Status train() {
  while (!learner.update_due()) control();
  return learner.learn();
}

}  // namespace

Status run_image() {
  RUNG_TRY(attach_flash());
  RUNG_TRY(power_on());
  RUNG_TRY(train());
  // A save also checks the checkpoint before it, so there must be one.
  const board::Stopwatch at_once;
  RUNG_TRY(slots().save(rung::Form::small, teacher, learner));
  board::report("first_save_at_once", at_once.instructions());
  RUNG_TRY(train());
  const std::uint32_t weights = rung::checksum_of(learner.weights());
  const std::uint64_t serial = teacher.next().serial;
  const std::uint32_t bytes = rung::checkpoint_bytes(rung::Form::small, teacher, learner);

  std::uint32_t total = 0;
  std::uint32_t most = 0;
  std::uint32_t slices = 0;
  periods = 0;
  board::interrupt_every(30000, control);
  do {
    const board::Stopwatch stopwatch;
    RUNG_TRY(slices++ == 0 ? saving.begin(slots(), teacher, learner) : saving.step());
    const std::uint32_t instructions = stopwatch.instructions();
    if (slices == 1) board::report("begin_instructions", instructions);
    total += instructions;
    most = std::max(most, instructions);
    RUNG_TRY(teacher.record(teacher.next(), {1.0F, true, 1}));
  } while (saving.under_way());
  board::interrupt_every(0, nullptr);
  board::report("checkpoint_bytes", bytes);
  board::report("room_bytes", rung::sliced_save_bytes(teacher, learner));
  board::report("slices", slices);
  board::report("interrupts", periods);
  board::report("total_instructions", total);
  board::report("instructions", most);
  RUNG_TRY(require(bytes >= 65536, Code::too_small, "the checkpoint"));
  RUNG_TRY(require(periods > 20 && !refused, Code::too_small, "the number of actions"));

  RUNG_TRY(power_on());
  RUNG_TRY(require(learner.updates() == 2 && rung::checksum_of(learner.weights()) == weights,
                   Code::changed, "the learner"));
  RUNG_TRY(require(teacher.next().serial == serial + 1, Code::changed, "the teacher"));
  return train();
}
