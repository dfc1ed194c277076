// One PPO update over a full rollout, as a series of short slices. The slices are the same
// however many are asked for at a time, so the result is too.
#pragma once

#include "rung/rl/ppo_loss.hpp"

namespace rung {

class PpoUpdate {
 public:
  constexpr PpoUpdate() = default;
  constexpr PpoUpdate(Arena& arena, const PpoSize& size)
      : micro_sequences_(size.micro_sequences()),
        sequence_length_(size.sequence_length()),
        gradients_(arena.take<float>(size.weight_count())),
        adam_(arena, size.weight_count()),
        batch_(arena, size),
        loss_(arena, size) {}

  void seed(std::uint64_t value) { rng_ = Rng(value, Stream::minibatches); }
  void begin();
  // Gives up any update under way, and the optimiser's memory of earlier ones.
  void restart();
  bool done() const { return stage_ == Stage::done; }
  // One slice. A failure ends the update, with the weights as its last whole step left them.
  Status advance(const PpoConfig& config, Rollout& rollout, Span<float> weights);

  const PpoLoss& loss() const { return loss_; }
  // Means over the steps that the update has used.
  Losses losses() const;
  UpdateStatistics statistics() const;
  const ValueUnit& value_unit() const { return unit_; }
  ValueUnit& value_unit() { return unit_; }
  int minibatches_applied() const { return applied_; }

  // Returns whether the stored update is under way.
  bool fields(Archive& archive, int rollout_steps);

 private:
  enum class Stage : std::uint8_t { done, values, advantages, shuffle, gradient, step };

  Status evaluate_values(const Rollout& rollout, Span<const float> weights);
  void prepare(const PpoConfig& config, Rollout& rollout, Span<float> weights);
  Span<const int> minibatch(const PpoConfig& config, const Rollout& rollout) const;
  void open_minibatch(const PpoConfig& config, const Rollout& rollout);
  Status add_gradient(const PpoConfig& config, const Rollout& rollout, Span<const float> weights);
  Status step(const PpoConfig& config, const Rollout& rollout, Span<float> weights);
  void stop();

  int micro_sequences_ = 1;
  int sequence_length_ = 1;
  Span<float> gradients_;
  Adam adam_;
  MicroBatch batch_;
  PpoLoss loss_;

  Rng rng_;
  Stage stage_ = Stage::done;
  int epoch_ = 0;
  int minibatch_ = 0;
  int cursor_ = 0;  // Steps valued, or sequences of this minibatch used.
  int minibatch_steps_ = 0;
  int applied_ = 0;
  AdvantageScale scale_;
  LossSums minibatch_sums_;
  LossSums total_;
  float explained_variance_ = 0.0F;
  ValueUnit unit_;
};

}  // namespace rung
