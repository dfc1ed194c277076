// Exported headers come straight after the macros of Arduino, Qt and X11, and a learner with
// buffers of its own starts warm from the exported policy.
#define min(x, y) ((x) < (y) ? (x) : (y))
#define max(x, y) ((x) > (y) ? (x) : (y))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((long)((x) + 0.5))
#define signals public
#define slots
#define emit
#define Status int
#define Success 0
#define None 0L
#include "mmacl_model.hpp"
#include "pendulum_policy.hpp"
static_assert(min(1, 2) == 1, "the macros are back");

#include "rung/rung.hpp"
#undef min
#undef max
#undef abs
#undef round
#undef signals
#undef slots
#undef emit
#undef Status
#undef Success
#undef None
#include "board.hpp"
#include "rung/envs/pendulum.hpp"

namespace {

constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape;
  shape.hidden = kPolicyShape.layers.hidden;
  shape.activation = kPolicyShape.layers.activation;
  shape.rollout_steps = 32;
  shape.interruptible = true;
  return shape;
}();
rung::Ppo<rung::Pendulum, kShape> learner;
rung::Actor<rung::Pendulum, kPolicyShape> exported;
rung::Actor<rung::Pendulum, kPolicyShape> learned;

}  // namespace

rung::Status run_image() {
  using rung::Code;
  using rung::require;
  RUNG_TRY(kMmAclModel.check());
  RUNG_TRY(require(!kPolicyWarmStart.critic.empty() && !kPolicy.normaliser.mean.empty() &&
                       !kPolicy.action_high.empty(),
                   Code::missing, "a part of the export"));
  RUNG_TRY(learner.init());
  RUNG_TRY(learner.warm_start(kPolicyWarmStart));
  RUNG_TRY(exported.init(kPolicy));
  RUNG_TRY(learned.init(learner.policy()));
  rung::Rng rng;
  for (int i = 0; i < 100; ++i) {
    const rung::Pendulum::Observation observation{rng.normal(), rng.normal(), rng.normal()};
    rung::Pendulum::Action expected{};
    rung::Pendulum::Action action{};
    RUNG_TRY(exported.act(observation, expected));
    RUNG_TRY(learned.act(observation, action));
    RUNG_TRY(require(action == expected, Code::changed, "an action"));
  }
  return {};
}
