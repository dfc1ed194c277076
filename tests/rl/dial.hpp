// A learner of one number, driven by hand.
#pragma once

#include "rung/host/error.hpp"
#include "rung/rl/ppo.hpp"
#include "support/numbers.hpp"

namespace rung::test {

struct Dial {
  using Observation = Reals<1>;
  using Action = Reals<1>;
};

inline PpoShape small_shape(int steps = 16) {
  PpoShape shape;
  shape.hidden = {8};
  shape.rollout_steps = steps;
  shape.micro_batch = 4;
  return shape;
}

struct TestLearner : Learner<Dial> {
  explicit TestLearner(const PpoShape& shape = small_shape(), const PpoConfig& config = {})
      : memory(memory_bytes(size_of(shape))) {
    REQUIRE_OK(init(config, shape, memory));
  }

  float take(float observation, Step<Observation> step, std::uint64_t lesson = 0,
             int environment = 0) {
    Action action{};
    REQUIRE_OK(act({observation}, action, environment));
    REQUIRE_OK(observe(step, lesson, environment));
    return action[0];
  }

  // Episodes of five steps, each rewarded for matching the observation.
  void play(int steps) {
    for (int i = 0; i < steps; ++i, ++turn) {
      const float observation = static_cast<float>(turn % 3) - 1.0F;
      Action action{};
      REQUIRE_OK(act({observation}, action));
      const float reward = -reward_unit * std::abs(action[0] - observation);
      REQUIRE_OK(
          observe({{static_cast<float>((turn + 1) % 3) - 1.0F}, reward, false, turn % 5 == 4}));
    }
  }

  void train(int more_updates) {
    for (int update = 0; update < more_updates; ++update) {
      while (!update_due()) play(1);
      REQUIRE_OK(learn());
    }
  }

  float value_at(float observation) {
    float result = 0.0F;
    REQUIRE_OK(value({observation}, result));
    return result;
  }

  Floats weight_list() const { return {weights().begin(), weights().end()}; }

  host::HeapMemory memory;
  float reward_unit = 1.0F;
  int turn = 0;
};

template <class Env>
typename Env::Action likeliest_action(const Policy& policy,
                                      const typename Env::Observation& observation) {
  const host::HeapMemory memory(BorrowingActor<Env>::memory_bytes(policy.shape));
  BorrowingActor<Env> actor;
  REQUIRE_OK(actor.init(policy, memory));
  typename Env::Action action{};
  REQUIRE_OK(actor.act(observation, action));
  return action;
}

inline PpoConfig frozen_config() {
  PpoConfig config;
  config.adam.learning_rate = 0.0F;
  config.discount = 0.5F;
  config.gae_lambda = 1.0F;
  config.normalise_observations = false;
  config.normalise_returns = false;
  config.head_weight_sd = 1.0F;
  return config;
}

}  // namespace rung::test
