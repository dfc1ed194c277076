// The few steps that are on the tape at once, gathered from a rollout.
//
// The network runs on columns, and each step points at its column. Steps with the same symbolic
// observation share one. Recurrent sequences lie side by side, and no step points at the columns
// that pad the short ones.
#pragma once

#include "rung/rl/rollout.hpp"
#include "rung/rl/value_unit.hpp"

namespace rung {

// advantage' = (advantage - shift) * factor
struct AdvantageScale {
  float shift = 0.0F;
  float factor = 1.0F;
};

class MicroBatch {
 public:
  constexpr MicroBatch() = default;
  constexpr MicroBatch(Arena& arena, const PpoSize& size)
      : sequence_length_(size.sequence_length()),
        state_size_(2 * size.lstm_units),
        decisions_(arena, size.padded_policy(), size.micro_steps(), size.restricted),
        states_(arena.take<float>(state_size_ * size.micro_sequences())),
        columns_(arena.take<int>(size.micro_steps())),
        steps_(arena.take<int>(size.micro_steps())),
        advantages_(arena.take<float>(size.micro_steps())),
        column_of_original_(arena.take<int>(Repeats::possible(size) ? size.step_capacity() : 0)) {}

  void gather(const Rollout& rollout, Span<const int> sequences, AdvantageScale scale,
              const ValueUnit& unit);

  ObservationBatch inputs() const { return {decisions_.inputs.at(0), column_count_}; }
  Matrix states() const { return {states_.data(), state_size_, sequence_count_}; }

  // For each step.
  int size() const { return size_; }
  Span<const int> columns() const { return columns_.first(size_); }
  const Decisions& decisions() const { return decisions_; }
  Span<const int> choices() const { return decisions_.choices.first(size_); }
  ConstMatrix actions() const { return {decisions_.actions.data(), decisions_.action_size, size_}; }
  Span<const float> log_probabilities() const { return decisions_.log_probabilities.first(size_); }
  // In the critic's unit.
  Span<const float> returns() const { return decisions_.values.first(size_); }
  Span<const float> advantages() const { return advantages_.first(size_); }

 private:
  void place_sequences(const Rollout& rollout, Span<const int> sequences);
  void place_steps(const Rollout& rollout, Span<const int> steps);

  int sequence_length_ = 1;
  int state_size_ = 0;
  Decisions decisions_;  // Inputs by column; the rest by step, with returns for values.
  Span<float> states_;
  Span<int> columns_;
  Span<int> steps_;
  Span<float> advantages_;
  Span<int> column_of_original_;  // Counted from 1, and all 0 between calls.
  int size_ = 0;
  int column_count_ = 0;
  int sequence_count_ = 0;
};

}  // namespace rung
