// One PPO update over a full rollout:
//
//   value every step, if the critic is separate                      Stage::values
//   work out the advantages, and the critic's unit                   Stage::advantages
//   for each epoch
//     shuffle the rollout                                            Stage::shuffle
//     for each minibatch
//       add up the loss's gradient, a micro-batch at a time          Stage::gradient
//       stop if the policy has moved too far, or take an Adam step   Stage::step
//
// The loops are kept as counters, so that the update can pause after any slice. The slices are
// the same however many are asked for at a time, so the result is too.
#pragma once

#include "rung/rl/ppo_loss.hpp"
#include "rung/rl/reward_range.hpp"

namespace rung {

class PpoUpdate {
 public:
  constexpr PpoUpdate() = default;
  constexpr PpoUpdate(Arena& arena, const PpoSize& size)
      : micro_sequences_(size.micro_sequences()),
        sequence_length_(size.sequence_length()),
        padding_(size.padding()),
        gradients_(arena.take<float>(size.weight_count())),
        adam_(arena, size.weight_count()),
        batch_(arena, size),
        loss_(arena, size) {}

  void seed(std::uint64_t value) { rng_ = Rng(value, Stream::minibatches); }
  void begin();
  bool done() const { return stage_ == Stage::done; }
  // One slice. A failure ends the update, with the weights as its last whole step left them.
  Status advance(const PpoConfig& config, Rollout& rollout, Span<float> weights);
  // Gives up any update under way, and the memory of earlier gradients and rewards.
  void restart();

  const PpoLoss& loss() const { return loss_; }
  const ValueUnit& value_unit() const { return unit_; }
  ValueUnit& value_unit() { return unit_; }
  RewardRange& rewards() { return rewards_; }
  // Means over the steps that the update has used.
  Losses losses() const;
  UpdateStatistics statistics() const;
  int minibatches_applied() const { return applied_; }

  // What outlasts an update.
  void lasting_fields(Archive& archive);
  void optimiser_fields(Archive& archive);
  // How far the update has come. Returns whether the stored one is under way.
  bool progress_fields(Archive& archive, int rollout_capacity);
  // For when those were not stored.
  void forget_progress();

 private:
  enum class Stage : std::uint8_t { done, values, advantages, shuffle, gradient, step };

  Status evaluate_values(const Rollout& rollout, Span<const float> weights);
  void find_advantages(const PpoConfig& config, Rollout& rollout, Span<float> weights);
  void clip_values(const PpoConfig& config, Span<float> values);
  Span<const int> minibatch(const PpoConfig& config, const Rollout& rollout) const;
  void open_minibatch(const PpoConfig& config, const Rollout& rollout);
  Status add_gradient(const PpoConfig& config, const Rollout& rollout, Span<const float> weights);
  Status step(const PpoConfig& config, Span<float> weights);
  Status run_slice(const PpoConfig& config, Rollout& rollout, Span<float> weights);
  void enter(Stage stage);
  void stop();

  int micro_sequences_ = 1;
  int sequence_length_ = 1;
  int padding_ = 0;
  Span<float> gradients_;
  Adam adam_;
  MicroBatch batch_;
  PpoLoss loss_;

  Rng rng_;
  ValueUnit unit_;
  RewardRange rewards_;  // Used only with normalise_returns.
  Stage stage_ = Stage::done;
  int epoch_ = 0;
  int minibatch_ = 0;
  int cursor_ = 0;  // The stage's progress: steps valued, sequences used, or weights moved.
  int minibatch_steps_ = 0;
  int applied_ = 0;
  AdvantageScale scale_;
  float gradient_factor_ = 1.0F;  // By which the step under way clips its gradient.
  LossSums minibatch_sums_;
  LossSums total_;
  float explained_variance_ = 0.0F;
};

}  // namespace rung
