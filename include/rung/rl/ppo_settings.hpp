// What a PPO learner is built from: a shape, which fixes its memory, and hyperparameters.
#pragma once

#include "rung/core/settings.hpp"
#include "rung/nn/adam.hpp"
#include "rung/rl/policy.hpp"

namespace rung {

struct PpoShape : NetworkShape {
  bool shared_critic = false;  // Always so with an LSTM.
  int environments = 1;
  int rollout_steps = 2048;
  int rollout_episodes = 0;
  int micro_batch = 64;
  int sequence_steps = 16;
  int cached_observations = 0;
  // Keeps a second copy of the policy, so that act() and observe() may interrupt learn().
  bool interruptible = false;

  template <class Visit>
  void settings(Visit&& visit) {
    constexpr float kMost = 1 << 22;
    visit(Setting{"activation", 0, 3, "of the hidden layers", kActivationNames}, activation);
    visit(Setting{"lstm_units", 0, 1024, "size of the policy's memory; 0 for none"}, lstm_units);
    visit(Setting{"shared_critic", 0, 1, "the value is one more output of the policy"},
          shared_critic);
    visit(Setting{"environments", 1, 16384, "environments that run side by side"}, environments);
    visit(Setting{"rollout_steps", 1, kMost, "steps that make an update due"}, rollout_steps);
    visit(Setting{"rollout_episodes", 0, kMost, "ended episodes that make it due sooner; 0 is off"},
          rollout_episodes);
    visit(Setting{"micro_batch", 1, 4096, "steps on the tape at once, in one slice"}, micro_batch);
    visit(Setting{"sequence_steps", 1, 4096, "steps that an LSTM's gradients flow back through"},
          sequence_steps);
    visit(Setting{"cached_observations", 0, 65536, "symbolic observations remembered while acting"},
          cached_observations);
  }
};

class MicroBatch;

// Of a micro-batch's actions, on a tape: a row of their log-probabilities, and their total entropy.
struct ActionTerms {
  Var log_probabilities;
  Var entropy;
};

// A shape with the environment's sizes, and what follows from the two.
struct PpoSize : PpoShape {
  Signal observation;
  Signal action;
  // Each has a value for each real action, or both are null.
  const float* action_low = nullptr;
  const float* action_high = nullptr;
  int critic_only_inputs = 0;
  // For several choices, or masked ones. The function is named here so that no other program links
  // it.
  bool restricted = false;
  ActionTerms (*restricted_terms)(Var outputs, const MicroBatch& batch) = nullptr;

  constexpr bool recurrent() const { return lstm_units > 0; }
  // The policy as it acts alone, and is exported.
  constexpr PolicyShape policy() const {
    return {{observation.size - critic_only_inputs, observation.kinds},
            action,
            *this,
            shared_critic || recurrent()};
  }
  // Inside the learner it takes the whole observation, as the critic does. Its first weights, those
  // of the inputs that it must not see, are kept at 0. The rest are policy()'s.
  constexpr PolicyShape padded_policy() const {
    return {observation, action, *this, policy().has_value};
  }
  constexpr int padding() const { return critic_only_inputs * hidden.of[0]; }
  // Only if the policy has no value. Its weights follow the policy's.
  constexpr Network critic() const {
    return {observation, *this, 1, padded_policy().weight_count()};
  }
  constexpr int weight_count() const {
    return policy().has_value ? padded_policy().weight_count() : critic().end();
  }
  constexpr int most_episodes() const {
    return rollout_episodes > 0 && rollout_episodes < rollout_steps ? rollout_episodes
                                                                    : rollout_steps;
  }
  // A rollout that fills in the middle of a batch of environments takes the rest of the batch.
  constexpr int overhang() const { return environments - 1; }
  constexpr int step_capacity() const { return rollout_steps + overhang(); }
  // Steps are learned from in sequences: of one step, unless the policy is recurrent.
  constexpr int sequence_length() const { return recurrent() ? sequence_steps : 1; }
  constexpr int micro_sequences() const {
    return micro_batch > sequence_length() ? micro_batch / sequence_length() : 1;
  }
  constexpr int micro_steps() const { return micro_sequences() * sequence_length(); }

  Status check() const;
};

enum class AdvantageScaling : std::uint8_t {
  none,
  minibatch,  // To zero mean and unit standard deviation in each minibatch.
  update,     // Divided by their standard deviation over the update plus 0.01; the mean stays.
};

enum class Initialisation : std::uint8_t {
  normal,   // Hidden weights with sd 1 / sqrt(inputs), the others as set below; zero biases.
  uniform,  // Weights and biases in +-1 / sqrt(inputs), as in PyTorch.
};

struct PpoConfig {
  std::uint64_t seed = 0;
  AdamConfig adam{3e-4F, 0.9F, 0.999F, 1e-8F, 0.5F};
  float discount = 0.99F;
  float gae_lambda = 0.95F;
  float clip_range = 0.2F;
  int epochs = 10;
  int minibatch_steps = 64;
  float entropy_weight = 0.0F;
  float value_weight = 0.5F;
  float kl_limit = 0.03F;
  AdvantageScaling advantage_scaling = AdvantageScaling::minibatch;
  bool normalise_observations = true;
  float initial_action_sd = 1.0F;
  Initialisation initialisation = Initialisation::normal;
  float symbol_weight_sd = 0.2F;
  float head_weight_sd = 0.005F;
  bool normalise_returns = true;

  template <class Visit>
  void settings(Visit&& visit) {
    adam.settings(visit);
    visit(Setting{"discount", 0, 1, "of future rewards, per step"}, discount);
    visit(Setting{"gae_lambda", 0, 1, "decay of the advantage trace"}, gae_lambda);
    visit(Setting{"clip_range", 1e-4F, 100, "how far a probability ratio may leave 1"}, clip_range);
    visit(Setting{"epochs", 1, 10000, "passes over each rollout"}, epochs);
    visit(Setting{"minibatch_steps", 1, kMaxCount, "most steps in one of the equal minibatches"},
          minibatch_steps);
    visit(Setting{"entropy_weight", 0, 100, "of the entropy bonus"}, entropy_weight);
    visit(Setting{"value_weight", 0, 1000, "of the squared value error"}, value_weight);
    visit(Setting{"kl_limit", 0, 1000, "a minibatch past this KL ends the update; 0 is off"},
          kl_limit);
    visit(Setting{"advantage_scaling", 0, 2, "over what advantages are scaled",
                  "none|minibatch|update"},
          advantage_scaling);
    visit(Setting{"normalise_observations", 0, 1, "by their running mean and variance"},
          normalise_observations);
    visit(Setting{"normalise_returns", 0, 1, "so that the reward's unit does not matter"},
          normalise_returns);
    visit(Setting{"initial_action_sd", 1e-3F, 1000, "of real actions"}, initial_action_sd);
    visit(Setting{"initialisation", 0, 1, "of the weights", "normal|uniform"}, initialisation);
    visit(Setting{"symbol_weight_sd", 0, 100, "of the first layer over symbols"}, symbol_weight_sd);
    visit(Setting{"head_weight_sd", 0, 100, "of the action and value heads"}, head_weight_sd);
  }
};

}  // namespace rung
