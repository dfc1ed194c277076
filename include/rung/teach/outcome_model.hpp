// mmacl's model of outcomes: a recurrent model of how a learner progresses, and a rule for mixing
// tasks.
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
// where p is the running success rate, and the features are 1 and the square roots of those rates
// and of the predictions. With W at zero, as it starts, this is the learnability teacher.
#pragma once

#include "rung/nn/lstm.hpp"
#include "rung/nn/mlp.hpp"
#include "rung/teach/model.hpp"
#include "rung/teach/task_groups.hpp"

namespace rung {

// What the model keeps of some lifetimes, real or imagined, a column for each. All starts at zero.
struct OutcomeHistory {
  Matrix outcomes;  // The episodes of this tick so far: each group's successes, then its failures.
  Matrix rates;     // Each group's running success rate.
  Matrix state;     // The LSTM's.
};

struct OutcomeModel {
  static constexpr int kConstants = 2;

  OutcomeShape shape;
  int groups;
  Dense entry;
  Lstm memory;
  Mlp head;     // A logit of success for each group, then one of being solved for each rule.
  Block rules;  // A column for each rule: W, by feature and then by group.
  // The constants of the frame. Models without one were all tuned with these values.
  float rate_step = 0.1F;  // The weight of the newest episode in a success rate.
  float floor = 0.03F;

  constexpr explicit OutcomeModel(const OutcomeShape& model_shape = {})
      : shape(model_shape),
        groups(TaskGroups::count(shape.space)),
        entry(2 * groups, shape.units / 2, Activation::tanh),
        memory(entry.outputs(), shape.units, entry.end()),
        head(shape.units, {shape.units, groups + TaskGroups::rules(shape.space)}, Activation::tanh,
             Activation::none, memory.end()),
        rules{head.end(), groups * features(), TaskGroups::rules(shape.space)} {}
  // The layout and the constants of a model of this kind.
  static OutcomeModel of(const Model& model);

  constexpr int features() const { return 1 + 2 * groups; }
  constexpr int learned_weights() const { return head.end(); }
  constexpr int end() const { return rules.end(); }
  constexpr int scratch_floats(int lifetimes) const {
    return head.scratch_floats(lifetimes) + memory.scratch_floats(lifetimes);
  }
  constexpr Block rule(int index) const {
    return {rules.offset + index * rules.rows, rules.rows, 1};
  }
  // Where an episode is counted among a tick's outcomes.
  constexpr int outcome(int group, bool success) const { return success ? group : groups + group; }

  // Random weights, untuned rules, and the frame.
  void initialise(const TaskSpace& space, Span<float> weights, Rng& rng) const;

  // Turns a tick's counts into the shares of its episodes that the LSTM reads.
  void to_shares(Span<float> outcomes) const;
  // Ends a tick: takes its outcomes into the rates and the LSTM, and clears them. A lifetime
  // starts with an empty tick. Gives the predictions as probabilities, in `scratch`.
  ConstMatrix tick(Span<const float> weights, const OutcomeHistory& history,
                   Span<float> scratch) const;
  // Each group's probability under one rule. A group whose `open` is 0 gets none.
  void mix(Span<const float> rule, Span<const float> rates, Span<const float> predictions,
           Span<const float> open, Span<float> chances) const;

  // Whether meta-training has moved that rule from where it starts.
  bool tuned(Span<const float> weights, int index) const;
  // The rule that teaches when `wanted` is that of the target, or -1 if no tuned one can.
  int rule_to_follow(Span<const float> weights, int wanted) const;

 private:
  void update_rates(Span<const float> shares, Span<float> rates) const;
};

}  // namespace rung
