// Warm-starts a learner from policy.hpp. For each of kObservations it prints the most likely action
// and the value.
#include <cstdio>
#include <vector>

#include "policy.hpp"
#include "rung/rl/ppo.hpp"

namespace {

struct Imported {
  using Observation = rung::Reals<kPolicyShape.observation.size>;
  using Action = IMPORTED_ACTION;
#ifdef IMPORTED_BOUND
  static constexpr Action kActionLow{-IMPORTED_BOUND};
  static constexpr Action kActionHigh{IMPORTED_BOUND};
#endif
};

constexpr rung::PpoShape kShape = [] {
  rung::PpoShape shape;
  shape.hidden = kPolicyShape.layers.hidden;
  shape.activation = kPolicyShape.layers.activation;
  shape.rollout_steps = 16;
  return shape;
}();
rung::Ppo<Imported, kShape> learner;
rung::Actor<Imported, kPolicyShape> actor;

template <std::size_t Size>
void print(const std::array<float, Size>& action) {
  for (const float value : action) std::printf("%.9g ", value);
}

template <int Kinds>
void print(const rung::Choice<Kinds>& action) {
  std::printf("%d ", action.index);
}

rung::Status run() {
  RUNG_TRY(learner.init());
  RUNG_TRY(learner.warm_start(kPolicyWarmStart));
  RUNG_TRY(actor.init(learner.policy()));
  Imported::Observation observation{};
  for (std::size_t first = 0; first < std::size(kObservations); first += observation.size()) {
    std::copy_n(kObservations + first, observation.size(), observation.begin());
    Imported::Action action{};
    RUNG_TRY(actor.act(observation, action));
    print(action);
    float value = 0.0F;
    RUNG_TRY(learner.value(observation, value));
    std::printf("%.9g\n", value);
  }
  return {};
}

}  // namespace

int main() {
  const rung::Status status = run();
  if (!status.ok()) std::fprintf(stderr, "%s %s\n", status.subject(), status.problem());
  return status.ok() ? 0 : 1;
}
