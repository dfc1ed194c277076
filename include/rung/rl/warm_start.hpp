// All that one learner hands to another: the policy, the critic, and what gives their weights a
// meaning. Like a Policy it owns nothing, so it can view a learner, a file's contents or flash.
//
//   status = on_chip.warm_start(in_simulation.snapshot());
#pragma once

#include "rung/rl/policy.hpp"
#include "rung/rl/value_unit.hpp"

namespace rung {

struct WarmStart {
  // As many as a learner ever counts. The normaliser then moves as slowly as it can.
  static constexpr int kManyObservations = 1 << 20;

  Policy policy;
  // A separate critic's weights. If there are none, the learner's critic starts afresh.
  Span<const float> critic = {};
  ValueUnit value_unit = {};
  int observations = kManyObservations;  // That the normaliser has seen.
  // For the inputs that only the critic sees, if the policy has a normaliser.
  Normaliser critic_normaliser = {};

  Status check() const;
};

// A learner's weights, the policy's and then a separate critic's, with all that set_weights() needs
// to read them rightly.
struct LearnerWeights : Span<const float> {
  WarmStart whole;
};

}  // namespace rung
