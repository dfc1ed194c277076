// All that it takes to act: shapes, weights, the normaliser and the action bounds. A policy owns
// none of them, so they can be a learner's own or constants in flash.
#pragma once

#include "rung/rl/network.hpp"
#include "rung/rl/normaliser.hpp"

namespace rung {

// The weights are the network's, then for real actions the log of each one's standard deviation.
// The network gives a score for each option of each choice, or each real action's mean; then
// perhaps the value.
struct PolicyShape {
  Signal observation;
  Signal action;
  NetworkShape layers;
  bool has_value = false;

  constexpr bool discrete() const { return action.kinds > 0; }
  constexpr int action_outputs() const {
    return discrete() ? action.size * action.kinds : action.size;
  }
  constexpr int outputs() const { return action_outputs() + (has_value ? 1 : 0); }
  constexpr Network network() const { return {observation, layers, outputs()}; }
  constexpr Block log_sd() const { return {network().end(), discrete() ? 0 : action.size, 1}; }
  constexpr int weight_count() const { return log_sd().end(); }

  Status check() const;
  // Refuses a shape with other networks, by the name of the first part that differs.
  Status check_same(const PolicyShape& other) const;
  // Makes the current section hold only for these networks.
  void depend_on(Archive& archive) const;
  // Lists the sizes as stored values, for files that describe themselves.
  void fields(Archive& archive);
};

struct Policy {
  PolicyShape shape;
  Span<const float> weights;
  Normaliser normaliser;
  // Real actions are clipped to these. Both are empty if there are no bounds.
  Span<const float> action_low = {};
  Span<const float> action_high = {};

  Status check() const;
};

// Does nothing if the bounds are empty.
inline void clip_action(Span<float> action, Span<const float> low, Span<const float> high) {
  for (int i = 0; i < low.size(); ++i) action[i] = std::min(std::max(action[i], low[i]), high[i]);
}

// Clips to the environment's bounds, if it declares any.
template <class Env>
void clip_action([[maybe_unused]] typename EnvironmentTypes<Env>::Action& action) {
  if constexpr (kHasActionBounds<Env>) clip_action(action, Env::kActionLow, Env::kActionHigh);
}

}  // namespace rung
