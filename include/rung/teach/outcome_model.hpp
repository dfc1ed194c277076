// mmacl's model: a recurrent model of how a learner progresses, and a rule for mixing tasks.
//
// A tick is a few episodes, about one learner update. The LSTM reads each tick's successes and
// failures in each group of tasks. It predicts each group's chance of success in the next tick,
// and for each target the chance that the lifetime is solved by now. That is enough to imagine
// whole lifetimes under any curriculum, which is how the rule is tuned.
//
// The rule draws group g in proportion to
//
//   (p_g (1 - p_g) + floor) exp(W_g . features)
//
// where p is the running success rate, and the features are 1, those rates and the predictions.
// With W at zero, as it starts, this is the learnability teacher.
#pragma once

#include "rung/nn/lstm.hpp"
#include "rung/nn/mlp.hpp"
#include "rung/teach/model.hpp"
#include "rung/teach/task_groups.hpp"

namespace rung {

struct OutcomeModel {
  ModelShape shape;
  int groups;
  Dense entry;
  Lstm memory;
  Mlp head;     // A logit of success for each group, then one of being solved for each rule.
  Block rules;  // A column for each rule: W, by feature and then by group.

  constexpr explicit OutcomeModel(const ModelShape& model_shape = {})
      : shape(model_shape),
        groups(TaskGroups::count(shape.space)),
        entry(2 * groups, shape.units / 2, Activation::tanh),
        memory(entry.outputs(), shape.units, entry.end()),
        head(shape.units, {shape.units, groups + TaskGroups::rules(shape.space)}, Activation::tanh,
             Activation::none, memory.end()),
        rules{head.end(), groups * features(), TaskGroups::rules(shape.space)} {}

  constexpr int features() const { return 1 + 2 * groups; }
  constexpr int learned_weights() const { return head.end(); }
  constexpr int end() const { return rules.end(); }
  constexpr int scratch_floats(int lifetimes) const {
    return head.scratch_floats(lifetimes) + memory.scratch_floats(lifetimes);
  }

  void initialise(Span<float> weights, Rng& rng) const;

  // A tick's outcomes are the shares of its episodes that were each group's successes, then each
  // group's failures. A lifetime starts with a tick of zeros. Gives the predictions as
  // probabilities, a column for each lifetime, in `scratch`.
  ConstMatrix advance(Span<const float> weights, ConstMatrix outcomes, Matrix state,
                      Span<float> scratch) const;

  void update_rates(Span<const float> outcomes, Span<float> rates) const;
  // Each group's weight under one rule.
  void weigh(Span<const float> rule, Span<const float> rates, Span<const float> predictions,
             Span<float> weights) const;
};

// Adds sd times a fixed normal draw, the same for the same seed, to each weight of a rule.
void perturb_rule(Span<float> rule, float sd, std::uint64_t seed);

}  // namespace rung
