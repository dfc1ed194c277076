#include "rung/teach/outcome_model.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"
#include "rung/math/softmax.hpp"

namespace rung {
namespace {

// Not inlined, so that its expression is off the stack while the layers run.
[[gnu::noinline]] void to_chances(Span<float> logits) {
  as_array(logits) = (1.0F + (-as_array(logits)).min(80.0F).exp()).inverse();
}

}  // namespace

OutcomeModel OutcomeModel::of(const Model& model) {
  OutcomeModel layout(*model.shape.as<OutcomeShape>());
  if (const Span<const float> constants = model.frame().constants; !constants.empty()) {
    layout.rate_step = std::clamp(constants[0], 0.0F, 1.0F);
    layout.floor = std::max(constants[1], 0.0F);
  }
  return layout;
}

void OutcomeModel::initialise(const TaskSpace& space, Span<float> weights, Rng& rng) const {
  weights.fill(0.0F);
  entry.weights.fill_normal(weights, 1.0F, rng);
  memory.initialise(weights, rng);
  head.initialise(weights, rng);
  // Being solved is rare at any one tick.
  const Span<float> bias = head.layer(1).bias.in(weights).flat();
  bias.slice(groups, rules.cols).fill(-5.0F);
  write_frame(shape.size(), std::array<float, kConstants>{rate_step, floor}, space, weights);
}

void OutcomeModel::to_shares(Span<float> outcomes) const {
  for (float& count : outcomes) count /= static_cast<float>(shape.tick_episodes);
}

ConstMatrix OutcomeModel::tick(Span<const float> weights, const OutcomeHistory& history,
                               Span<float> scratch) const {
  const int lifetimes = history.outcomes.cols;
  to_shares(history.outcomes.flat());
  for (int column = 0; column < lifetimes; ++column)
    update_rates(history.outcomes.column(column), history.rates.column(column));

  const Span<float> for_head = scratch.first(head.scratch_floats(lifetimes));
  const Matrix entered{for_head.data(), entry.outputs(), lifetimes};
  entry.forward(weights, history.outcomes, entered);
  history.outcomes.flat().fill(0.0F);
  const Span<float> for_memory = scratch.slice(for_head.size(), memory.scratch_floats(lifetimes));
  const ConstMatrix logits =
      head.forward(weights, memory.step(weights, entered, history.state, for_memory), for_head);
  to_chances({const_cast<float*>(logits.data), logits.size()});  // They lie in `scratch`.
  return logits;
}

// Close to a running average over single episodes, without their order.
void OutcomeModel::update_rates(Span<const float> shares, Span<float> rates) const {
  const float per_share = rate_step * static_cast<float>(shape.tick_episodes);
  for (int group = 0; group < groups; ++group) {
    const float tried = shares[group] + shares[groups + group];
    rates[group] += per_share * (shares[group] - tried * rates[group]) / (1.0F + per_share * tried);
  }
}

void OutcomeModel::mix(Span<const float> rule, Span<const float> rates,
                       Span<const float> predictions, Span<const float> open,
                       Span<float> chances) const {
  chances.copy_from(rule.first(groups));
  for (int other = 0; other < groups; ++other) {
    // Roots, since the step from never to rarely tells more than that from often to always.
    const float rate = std::sqrt(std::max(rates[other], 0.0F));
    const float predicted = shape.rule_inputs != RuleInputs::predictions
                                ? 0.0F
                                : std::sqrt(std::max(predictions[other], 0.0F));
    for (int group = 0; group < groups; ++group) {
      chances[group] += rate * rule[(1 + other) * groups + group] +
                        predicted * rule[(1 + groups + other) * groups + group];
    }
  }
  softmax(chances);
  float total = 0.0F;
  for (int group = 0; group < groups; ++group) {
    if (shape.rule_inputs != RuleInputs::rates_alone)
      chances[group] *= rates[group] * (1.0F - rates[group]) + floor;
    // The least chance leaves a choice when every group that the rule wants is closed.
    chances[group] = open[group] > 0.0F ? std::max(1e-20F, chances[group]) : 0.0F;
    total += chances[group];
  }
  for (float& chance : chances) chance /= total;
}

bool OutcomeModel::tuned(Span<const float> weights, int index) const {
  // Adam moves a weight that has no gradient by far less than this.
  constexpr float kUnmoved = 1e-10F;
  const Span<const float> values = rule(index).in(weights).flat();
  return std::any_of(values.begin(), values.end(),
                     [](float weight) { return std::abs(weight) > kUnmoved; });
}

int OutcomeModel::rule_to_follow(Span<const float> weights, int wanted) const {
  const int without_target = rules.cols - 1;
  int tuned_rules = 0;
  int last_tuned = wanted;
  for (int index = 0; index < rules.cols; ++index) {
    if (!tuned(weights, index)) continue;
    if (index == wanted) return wanted;
    ++tuned_rules;
    last_tuned = index;
  }
  // A model with no tuned rule is the one that meta-training starts from. Lifetimes that named no
  // target were solved by a measure of their own, which is taken to be the target given now.
  if (tuned_rules == 0 || last_tuned == without_target) return last_tuned;
  // A model made for one target can aim at it unasked, if it knows which task that is.
  const bool knows_its_target = tuned_rules == 1 && TaskGroups::one_each(shape.space);
  return wanted == without_target && knows_its_target ? last_tuned : -1;
}

}  // namespace rung
