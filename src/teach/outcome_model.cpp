#include "rung/teach/outcome_model.hpp"

#include <cmath>

#include "rung/core/eigen.hpp"
#include "rung/math/softmax.hpp"
#include "rung/teach/learnability.hpp"

namespace rung {
namespace {

constexpr LearnabilityConfig kPrior{};

// Not inlined, so that its expression is off the stack while the layers run.
[[gnu::noinline]] void to_chances(Span<float> logits) {
  as_array(logits) = (1.0F + (-as_array(logits)).min(80.0F).exp()).inverse();
}

}  // namespace

void OutcomeModel::initialise(Span<float> weights, Rng& rng) const {
  weights.fill(0.0F);
  entry.weights.fill_normal(weights, 1.0F, rng);
  memory.initialise(weights, rng);
  head.initialise(weights, rng);
  // Being solved is rare at any one tick.
  const Span<float> bias = head.layer(1).bias.in(weights).flat();
  bias.slice(groups, rules.cols).fill(-5.0F);
}

ConstMatrix OutcomeModel::advance(Span<const float> weights, ConstMatrix outcomes, Matrix state,
                                  Span<float> scratch) const {
  const int lifetimes = outcomes.cols;
  const Span<float> for_head = scratch.first(head.scratch_floats(lifetimes));
  const Matrix entered{for_head.data(), entry.outputs(), lifetimes};
  entry.forward(weights, outcomes, entered);
  const Span<float> for_memory = scratch.slice(for_head.size(), memory.scratch_floats(lifetimes));
  const ConstMatrix logits =
      head.forward(weights, memory.step(weights, entered, state, for_memory), for_head);
  to_chances({const_cast<float*>(logits.data), logits.size()});  // They lie in `scratch`.
  return logits;
}

// Close to a running average over single episodes, without their order.
void OutcomeModel::update_rates(Span<const float> outcomes, Span<float> rates) const {
  const float per_share = kPrior.rate * static_cast<float>(shape.period);
  for (int group = 0; group < groups; ++group) {
    const float tried = outcomes[group] + outcomes[groups + group];
    rates[group] +=
        per_share * (outcomes[group] - tried * rates[group]) / (1.0F + per_share * tried);
  }
}

void OutcomeModel::weigh(Span<const float> rule, Span<const float> rates,
                         Span<const float> predictions, Span<float> weights) const {
  weights.copy_from(rule.first(groups));
  for (int other = 0; other < groups; ++other) {
    // Roots, since the step from never to rarely tells more than that from often to always.
    const float rate = std::sqrt(std::max(rates[other], 0.0F));
    const float predicted = shape.rule_inputs != RuleInputs::predictions
                                ? 0.0F
                                : std::sqrt(std::max(predictions[other], 0.0F));
    for (int group = 0; group < groups; ++group) {
      weights[group] += rate * rule[(1 + other) * groups + group] +
                        predicted * rule[(1 + groups + other) * groups + group];
    }
  }
  softmax(weights);
  if (shape.rule_inputs == RuleInputs::rates_alone) return;
  for (int group = 0; group < groups; ++group) weights[group] *= kPrior.weight(rates[group]);
}

void perturb_rule(Span<float> rule, float sd, std::uint64_t seed) {
  if (sd == 0.0F) return;
  Rng rng(seed, Stream::meta_training);
  for (float& weight : rule) weight += sd * rng.normal();
}

}  // namespace rung
