#include "rung/host/error.hpp"
#include "rung/rl/ppo_update.hpp"
#include "support/numbers.hpp"

#include "reference/ppo.inc"

using namespace rung;
using namespace rung::test;

namespace {

struct Case {
  Span<const float> weights, observations, actions, values, log_probabilities, rewards, advantages,
      losses, gradients;
};

void fill(Rollout& rollout, const PpoSize& size, const Case& reference, Arena& arena) {
  const Decisions decision(arena, size.policy(), 1);
  rollout.clear();
  for (int step = 0; step < 16; ++step) {
    const Span<const float> observation = reference.observations.row(step, size.observation.size);
    if (size.action.kinds > 0) {
      const std::array cells{static_cast<std::uint8_t>(observation[0]),
                             static_cast<std::uint8_t>(observation[1])};
      decision.inputs.set(0, {&cells, 1});
      decision.choices[0] = static_cast<int>(reference.actions[step]);
      decision.values[0] = reference.values[step];
    } else {
      decision.inputs.set(0, {observation.data(), 1});
      decision.actions.copy_from(reference.actions.row(step, 2));
    }
    decision.log_probabilities[0] = reference.log_probabilities[step];
    rollout.append(0, decision, {}, reference.rewards[step], 0);
    if (step == 6) rollout.close(0, 0.0F, true);
  }
  rollout.close(0, 0.9F * 0.7F, false);
}

void check_update(PpoSize size, const Case& reference) {
  size.hidden = {6, 6};
  size.rollout_steps = 16;
  size.micro_batch = GENERATE(5, 16);
  PpoConfig config;
  // With these, Adam moves each weight by -g / (|g| + 1), which gives the gradient back.
  config.adam = {1.0F, 0.0F, 0.0F, 1.0F, 0.0F};
  config.discount = 0.9F;
  config.gae_lambda = 0.8F;
  config.epochs = 1;
  config.entropy_weight = 0.05F;
  config.kl_limit = 0.0F;
  config.normalise_returns = false;

  const host::HeapMemory memory(1 << 18);
  Arena arena(memory);
  Rollout rollout(arena, size);
  PpoUpdate update(arena, size);
  fill(rollout, size, reference, arena);
  Floats weights(reference.weights.begin(), reference.weights.end());
  for (update.begin(); !update.done();) REQUIRE_OK(update.advance(config, rollout, weights));

  REQUIRE(gap(rollout.advantages(), reference.advantages) < 1e-5F);
  const Losses losses = update.losses();
  REQUIRE(gap(Floats{losses.policy, losses.value, -losses.entropy}, reference.losses) < 1e-5F);
  Floats gradients;
  for (int i = 0; i < reference.weights.size(); ++i) {
    const float moved = reference.weights[i] - weights[i];
    gradients.push_back(moved / (1.0F - std::abs(moved)));
  }
  REQUIRE(gap(gradients, reference.gradients) < 1e-5F);
}

}  // namespace

TEST_CASE("advantages, loss and gradient match Stable-Baselines3 for real actions", "[ppo]") {
  check_update({{}, {3, 0}, {2, 0}},
               {kRealWeights, kRealObservations, kRealActions, kRealValues, kRealLogProbabilities,
                kRealRewards, kRealAdvantages, kRealLosses, kRealGradients});
}

TEST_CASE("they match for choices, symbols that repeat, and a shared critic", "[ppo]") {
  PpoSize size{{}, {2, 3}, {1, 3}};
  size.shared_critic = true;
  check_update(size, {kSymbolicWeights, kSymbolicObservations, kSymbolicActions, kSymbolicValues,
                      kSymbolicLogProbabilities, kSymbolicRewards, kSymbolicAdvantages,
                      kSymbolicLosses, kSymbolicGradients});
}
