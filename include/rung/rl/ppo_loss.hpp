// PPO's loss (Schulman et al., 2017), for a minibatch of n steps:
//
//   (1 / n) sum [ -min(r A, clip(r, 1 - e, 1 + e) A) - entropy_weight H + value_weight (V - R)^2 ]
//
// where r is the ratio of an action's probability now to that when it was taken.
#pragma once

#include "rung/rl/micro_batch.hpp"

namespace rung {

// Sums over steps, without their weights.
struct LossSums {
  Losses losses;
  float kl = 0.0F;       // Of r - 1 - log r, which estimates the KL divergence.
  float clipped = 0.0F;  // Steps whose ratio lies outside the clip range.
  float steps = 0.0F;

  void add(const LossSums& other);
};

// The sum of the first term, on a tape. It adds to `sums.kl` and `sums.clipped`.
Var clipped_surrogate(Var log_probabilities, Span<const float> old_log_probabilities,
                      Span<const float> advantages, float clip_range, LossSums& sums);

ActionTerms restricted_choice_terms(Var outputs, const MicroBatch& batch);

class PpoLoss {
 public:
  constexpr PpoLoss() = default;
  constexpr PpoLoss(Arena& arena, const PpoSize& size)
      : policy_(size.padded_policy().network()),
        critic_(size.padded_policy().has_value ? Network() : size.critic()),
        log_sd_(size.padded_policy().log_sd()),
        shared_(size.padded_policy().has_value),
        restricted_terms_(size.restricted_terms),
        tape_(arena, tape_size(size)) {}

  int value_row() const { return shared_ ? policy_.head.outputs() - 1 : 0; }
  const Network& policy() const { return policy_; }
  const Network& critic() const { return shared_ ? policy_ : critic_; }
  const Block& log_sd() const { return log_sd_; }
  bool shared() const { return shared_; }

  // Adds this micro-batch's part of the gradient of a minibatch of `minibatch_steps` steps.
  Status add_gradient(const PpoConfig& config, const Parameters& parameters,
                      const MicroBatch& batch, int minibatch_steps, LossSums& sums);
  // A separate critic's values, valid until the next call.
  Status evaluate(Span<const float> weights, ObservationBatch batch, Span<const float>& values);

 private:
  static constexpr TapeSize tape_size(const PpoSize& size) {
    const int steps = size.micro_steps();
    const PolicyShape policy = size.padded_policy();
    const TapeSize rows = TapeSize::result(1, steps) * 7 + TapeSize::result(1, 1) * 10;
    const TapeSize choices = TapeSize::result(policy.action.kinds * policy.action.size, steps) * 3;
    // A separate critic takes its turn on the tape, and is no larger than the policy.
    return policy.network().tape_size(size.sequence_length(), size.micro_sequences()) + rows +
           choices + TapeSize::leaves(1) + TapeSize::scratch(policy.action.size * (steps + 1));
  }

  ActionTerms action_terms(const Parameters& parameters, const MicroBatch& batch, Var outputs);
  Var policy_terms(const PpoConfig& config, const Parameters& parameters, const MicroBatch& batch,
                   Var outputs, LossSums& sums);

  Network policy_;
  Network critic_;
  Block log_sd_;
  bool shared_ = false;
  decltype(PpoSize::restricted_terms) restricted_terms_ = nullptr;
  Tape tape_;
};

}  // namespace rung
