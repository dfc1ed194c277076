#include "rung/rl/ppo_loss.hpp"

#include "../nn/elements.hpp"
#include "rung/nn/operations.hpp"
#include "rung/rl/distributions.hpp"

namespace rung {

void LossSums::add(const LossSums& other) {
  losses.policy += other.losses.policy;
  losses.value += other.losses.value;
  losses.entropy += other.losses.entropy;
  kl += other.kl;
  clipped += other.clipped;
  steps += other.steps;
}

Var clipped_surrogate(Var log_probabilities, Span<const float> old_log_probabilities,
                      Span<const float> advantages, float clip_range, LossSums& sums) {
  Tape& tape = *log_probabilities.tape;
  const int count = log_probabilities.value().size();
  const bool fits = old_log_probabilities.size() == count && advantages.size() == count;
  float* saved = tape.scratch(count);
  const Var result = tape.record("an input of clipped_surrogate", fits, 1, 1, {log_probabilities},
                                 scale_saved_slopes);
  if (!result) return result;
  result.node->saved = saved;

  // Past e^20 a ratio says nothing more, and would soon overflow.
  const auto log_ratio = (values(log_probabilities) - as_array(old_log_probabilities)).min(20.0F);
  auto ratio = as_array(Span(saved, count));
  ratio = log_ratio.exp();
  sums.kl += (ratio - 1.0F - log_ratio).sum();
  sums.clipped += static_cast<float>(((ratio - 1.0F).abs() > clip_range).count());
  const auto plain = ratio * as_array(advantages);
  const auto clipped_ratio = ratio.max(1.0F - clip_range).min(1.0F + clip_range);
  // Exactly zero inside the range. The difference of two products is not, once they are fused.
  const auto excess = (ratio - clipped_ratio) * as_array(advantages);
  values(result)[0] = (excess.max(0.0F) - plain).sum();
  // What is saved becomes the slope: -r A, or nothing where the clipped term is the lower.
  ratio = where_positive(ratio, excess) - ratio;
  ratio *= as_array(advantages);
  return result;
}

Status PpoLoss::add_gradient(const PpoConfig& config, const Parameters& parameters,
                             const MicroBatch& batch, int minibatch_steps, LossSums& sums) {
  const float share = 1.0F / static_cast<float>(minibatch_steps);
  const auto value_term = [&](Var outputs) {
    const Var error = squared_error(
        pick(shared_ ? take_rows(outputs, value_row(), 1) : outputs, {}, batch.columns()),
        batch.returns());
    sums.losses.value += error.scalar();
    return scale(error, share * config.value_weight);
  };

  tape_.reset();
  const Var outputs = policy_.forward(parameters, tape_, batch.inputs(), batch.states());
  const Var policy_term = scale(policy_terms(config, parameters, batch, outputs, sums), share);
  if (shared_) return tape_.backward(add(policy_term, value_term(outputs)));
  RUNG_TRY(tape_.backward(policy_term));
  tape_.reset();
  return tape_.backward(value_term(critic_.forward(parameters, tape_, batch.inputs(), {})));
}

Var PpoLoss::policy_terms(const PpoConfig& config, const Parameters& parameters,
                          const MicroBatch& batch, Var outputs, LossSums& sums) {
  const ActionTerms terms = action_terms(parameters, batch, outputs);
  const Var surrogate = clipped_surrogate(terms.log_probabilities, batch.log_probabilities(),
                                          batch.advantages(), config.clip_range, sums);
  sums.losses.policy += surrogate.scalar();
  sums.losses.entropy += terms.entropy.scalar();
  return add(surrogate, scale(terms.entropy, -config.entropy_weight));
}

ActionTerms PpoLoss::action_terms(const Parameters& parameters, const MicroBatch& batch,
                                  Var outputs) {
  if (restricted_terms_ != nullptr) return restricted_terms_(outputs, batch);
  if (log_sd_.size() > 0) {
    const Var spread = log_sd_.on(tape_, parameters);
    return {gaussian_log_density(outputs, spread, batch.actions(), batch.columns()),
            scale(gaussian_entropy(spread), static_cast<float>(batch.size()))};
  }
  const Var logs = log_softmax(shared_ ? take_rows(outputs, 0, value_row()) : outputs);
  return {pick(logs, batch.choices(), batch.columns()),
          sum(pick(entropy(logs), {}, batch.columns()))};
}

Status PpoLoss::evaluate(Span<const float> weights, ObservationBatch batch,
                         Span<const float>& values) {
  tape_.reset();
  const int floats = critic_.scratch_floats(batch.count);
  float* scratch = tape_.scratch(floats);
  RUNG_TRY(tape_.status());
  values = critic_.forward(weights, batch, {}, {scratch, floats}).flat();
  return {};
}

}  // namespace rung
