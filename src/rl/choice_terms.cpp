// The log-probability and entropy of restricted choices, as one operation on the tape.
#include <cmath>

#include "rung/nn/operations.hpp"
#include "rung/rl/ppo_loss.hpp"

namespace rung {
namespace {

enum Row { kLogProbability, kEntropy, kRows };

float log_or_zero(float probability) { return probability > 0.0F ? std::log(probability) : 0.0F; }

float entropy_of(Span<const float> probabilities) {
  float total = 0.0F;
  for (const float probability : probabilities) total -= probability * log_or_zero(probability);
  return total;
}

// The node saves each option's probability p. By its score, the slope of the log-probability is
// [taken] - p, and that of the entropy H is -p (log p + H).
void choices_backward(Node& y) {
  const MicroBatch& batch = *static_cast<const MicroBatch*>(y.data[0]);
  const Decisions& decisions = batch.decisions();
  const Matrix sum = y.inputs[0]->gradient_sum();
  const Matrix slopes = y.gradient();
  const int kinds = y.count;
  const float* saved = y.saved;
  for (int step = 0; step < batch.size(); ++step) {
    for (int choice = 0; choice < decisions.choice_count; ++choice, saved += kinds) {
      const Span<float> gradient = sum.column(batch.columns()[step]).row(choice, kinds);
      const float entropy = entropy_of({saved, kinds});
      gradient[decisions.choices_at(step)[choice]] += slopes(kLogProbability, step);
      for (int option = 0; option < kinds; ++option) {
        gradient[option] -=
            saved[option] * (slopes(kLogProbability, step) +
                             slopes(kEntropy, step) * (log_or_zero(saved[option]) + entropy));
      }
    }
  }
}

}  // namespace

ActionTerms restricted_choice_terms(Var outputs, const MicroBatch& batch) {
  const Decisions& decisions = batch.decisions();
  const int kinds = decisions.option_count / decisions.choice_count;
  float* saved = outputs.tape->scratch(decisions.option_count * batch.size());
  const Var y = outputs.tape->record("an input of restricted_choice_terms",
                                     outputs.rows() >= decisions.option_count, kRows, batch.size(),
                                     {outputs}, choices_backward);
  if (!y) return {y, y};
  y.node->saved = saved;
  y.node->data[0] = &batch;
  y.node->count = kinds;
  const Matrix terms = y.node->value;
  terms.flat().fill(0.0F);
  for (int step = 0; step < batch.size(); ++step) {
    for (int choice = 0; choice < decisions.choice_count; ++choice, saved += kinds) {
      const Span<const float> scores =
          outputs.value().column(batch.columns()[step]).row(choice, kinds);
      const Span<float> probabilities(saved, kinds);
      probabilities.copy_from(scores);
      const float log_total =
          allowed_softmax(probabilities, decisions.allowed_at(step).row(choice, kinds));
      terms(kLogProbability, step) += scores[decisions.choices_at(step)[choice]] - log_total;
      terms(kEntropy, step) += entropy_of(probabilities);
    }
  }
  return {take_rows(y, kLogProbability, 1), sum(take_rows(y, kEntropy, 1))};
}

}  // namespace rung
