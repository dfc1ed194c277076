// act() runs in a timer interrupt all through learn(). Every action must come from the whole of
// the old weights or the whole of the new ones.
//
// The policy's spread is made tiny, so that an action shows the weights that made it. As a
// control, the same is done without the second copy, where torn weights must show.
#include <cmath>

#include "board.hpp"
#include "rung/rl/ppo.hpp"

namespace {

struct Arm {
  using Observation = rung::Reals<2>;
  using Action = rung::Reals<1>;
};

constexpr Arm::Observation kWatched{0.5F, -0.5F};
constexpr float kActionSd = 1e-3F;
constexpr float kTolerance = 8.0F * kActionSd;

constexpr rung::PpoShape shape_with(bool interruptible) {
  rung::PpoShape shape;
  shape.hidden = {16, 16};
  shape.rollout_steps = 64;
  shape.micro_batch = 8;
  shape.interruptible = interruptible;
  return shape;
}
constexpr rung::PolicyShape kPolicyShape = rung::Learner<Arm>::size_of(shape_with(true)).policy();

rung::Learner<Arm> learner;
std::byte memory[rung::PpoCore::memory_bytes(rung::Learner<Arm>::size_of(shape_with(true)))];
rung::Actor<Arm, kPolicyShape> actor;

float seen[2048];
std::atomic<int> seen_count{0};
std::atomic<bool> refused{false};

void on_tick() {
  Arm::Action action{};
  if (!learner.act(kWatched, action).ok() || !learner.observe({kWatched}).ok()) refused = true;
  if (seen_count < static_cast<int>(std::size(seen))) seen[seen_count++] = action[0];
}

rung::Status mean_action(float& result) {
  Arm::Action action{};
  RUNG_TRY(actor.init(learner.policy()));
  RUNG_TRY(actor.act(kWatched, action));
  result = action[0];
  return {};
}

// Counts the interrupts, and those whose action came from neither set of weights.
rung::Status watch_update(bool interruptible, std::uint32_t& calls, std::uint32_t& torn) {
  rung::PpoConfig config;
  config.initial_action_sd = kActionSd;
  config.adam.learning_rate = 0.003F;
  config.clip_range = 100.0F;
  config.kl_limit = 0.0F;
  config.minibatch_steps = 16;
  config.normalise_observations = false;
  RUNG_TRY(learner.init(config, shape_with(interruptible), {memory, sizeof memory}));
  while (!learner.update_due()) {
    Arm::Action action{};
    RUNG_TRY(learner.act(kWatched, action));
    RUNG_TRY(learner.observe({kWatched, action[0] / kActionSd, true}));
  }

  float before = 0.0F;
  float after = 0.0F;
  RUNG_TRY(mean_action(before));
  // The period follows the handler's own length, which is many times greater at -O0.
  const board::Stopwatch stopwatch;
  on_tick();
  const std::uint32_t period = 8 * stopwatch.instructions();
  seen_count = 0;
  board::interrupt_every(period, on_tick);
  const rung::Status status = learner.learn();
  board::interrupt_every(0, nullptr);
  RUNG_TRY(status);
  RUNG_TRY(mean_action(after));
  RUNG_TRY(rung::require(!refused, rung::Code::unsupported, "a call from the interrupt"));

  calls = static_cast<std::uint32_t>(seen_count);
  torn = 0;
  for (const float action : rung::Span(seen, seen_count)) {
    torn += std::abs(action - before) > kTolerance && std::abs(action - after) > kTolerance ? 1 : 0;
  }
  return {};
}

}  // namespace

rung::Status run_image() {
  std::uint32_t calls = 0;
  std::uint32_t torn = 0;
  RUNG_TRY(watch_update(false, calls, torn));
  board::report("torn_without_copy", torn);
  RUNG_TRY(rung::require(torn > 10, rung::Code::too_small, "the control's number of torn actions"));
  RUNG_TRY(watch_update(true, calls, torn));
  board::report("interrupts", calls);
  board::report("torn", torn);
  RUNG_TRY(rung::require(calls > 100, rung::Code::too_small, "the number of interrupts"));
  return rung::require(torn == 0, rung::Code::corrupt, "an action");
}
