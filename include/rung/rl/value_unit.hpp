// The unit that a critic counts in, so that learning does not depend on the reward's.
//
// The critic's network learns returns of mean 0 and standard deviation 1, and
//
//   value = offset + scale * output
//
// turns its output back into the reward's unit. When the unit changes, the critic's last layer is
// adjusted so that its values do not. This is PopArt (van Hasselt et al., 2016).
#pragma once

#include "rung/core/archive.hpp"
#include "rung/nn/dense.hpp"

namespace rung {

struct ValueUnit {
  float offset = 0.0F;
  float scale = 1.0F;  // 0 until a reward has been seen, so that no unit is assumed.
  int rollouts = 0;    // That the two were averaged over.

  static constexpr ValueUnit unknown() { return {0.0F, 0.0F, 0}; }

  float to_value(float output) const { return offset + scale * output; }
  // What to divide by. While no reward has been seen every return is 0, and any divisor will do.
  float divisor() const { return scale > 0.0F ? scale : 1.0F; }

  // The unit after one more rollout, whose returns had this mean and variance.
  ValueUnit after(float mean, float variance) const;
  // Rewrites row `row` of a critic's last layer from this unit to `next`.
  void convert(const ValueUnit& next, const Dense& head, int row, Span<float> weights) const;

  bool usable() const;
  void fields(Archive& archive);
};

}  // namespace rung
