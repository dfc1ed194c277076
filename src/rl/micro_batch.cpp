#include "rung/rl/micro_batch.hpp"

namespace rung {

void MicroBatch::gather(const Rollout& rollout, Span<const int> sequences, AdvantageScale scale,
                        const ValueUnit& unit) {
  sequence_count_ = sequences.size();
  if (state_size_ > 0) {
    place_sequences(rollout, sequences);
  } else {
    place_steps(rollout, sequences);
  }
  const Span<const float> advantages = rollout.advantages();
  const float per_unit = 1.0F / unit.divisor();
  for (int i = 0; i < size_; ++i) {
    const int step = steps_[i];
    decisions_.copy(i, rollout.decisions(), step);
    decisions_.values[i] = (decisions_.values[i] + advantages[step] - unit.offset) * per_unit;
    advantages_[i] = (advantages[step] - scale.shift) * scale.factor;
  }
}

void MicroBatch::place_sequences(const Rollout& rollout, Span<const int> sequences) {
  size_ = 0;
  int longest = 0;
  for (int lane = 0; lane < sequence_count_; ++lane) {
    const int first = sequences[lane];
    states().column(lane).copy_from(rollout.state_before(first));
    for (int time = 0, step = first; time < sequence_length_; ++time) {
      const int column = time * sequence_count_ + lane;
      decisions_.inputs.set(column,
                            {rollout.decisions().inputs.at(step == kNoStep ? first : step), 1});
      if (step == kNoStep) continue;
      longest = std::max(longest, time + 1);
      columns_[size_] = column;
      steps_[size_++] = step;
      step = rollout.successor(step);
    }
  }
  column_count_ = longest * sequence_count_;
}

void MicroBatch::place_steps(const Rollout& rollout, Span<const int> steps) {
  const Repeats& repeats = rollout.repeats();
  size_ = steps.size();
  column_count_ = 0;
  for (int i = 0; i < size_; ++i) {
    const int step = steps_[i] = steps[i];
    int alone = 0;
    int& known = repeats.noticed() ? column_of_original_[repeats.originals[step]] : alone;
    if (known == 0) {
      decisions_.inputs.set(column_count_, {rollout.decisions().inputs.at(step), 1});
      known = ++column_count_;
    }
    columns_[i] = known - 1;
  }
  if (!repeats.noticed()) return;
  for (const int step : steps) column_of_original_[repeats.originals[step]] = 0;
}

}  // namespace rung
