#include "rung/rl/value_unit.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// Older rollouts fade, so that the unit follows a curriculum whose stages pay differently.
constexpr int kRolloutsRemembered = 32;
// Returns that are all alike must not magnify rounding errors into something to learn.
constexpr float kLeastScalePerOffset = 1e-3F;
// A scale must be safe to square and to divide by.
constexpr float kLeastScale = 1e-18F;
constexpr float kMostScale = 1e18F;

}  // namespace

ValueUnit ValueUnit::after(float mean, float variance) const {
  ValueUnit next;
  next.rollouts = std::min(rollouts + 1, kRolloutsRemembered);
  const float share = 1.0F / static_cast<float>(next.rollouts);
  const float shift = mean - offset;
  next.offset = offset + share * shift;
  const float pooled = (1.0F - share) * (scale * scale + share * shift * shift) + share * variance;
  next.scale =
      std::max({std::sqrt(pooled), kLeastScalePerOffset * std::abs(next.offset), kLeastScale});
  return next.usable() ? next : *this;
}

void ValueUnit::convert(const ValueUnit& next, const Dense& head, int row,
                        Span<float> weights) const {
  // A critic that has seen no reward has nothing to keep, and starts at the mean return.
  if (scale == 0.0F) return;
  const float ratio = scale / next.scale;
  const Matrix matrix = head.weights.in(weights);
  for (int input = 0; input < matrix.cols; ++input) matrix(row, input) *= ratio;
  float& bias = head.bias.in(weights)(row, 0);
  bias = ratio * bias + (offset - next.offset) / next.scale;
}

bool ValueUnit::usable() const {
  return is_within(offset, -kMostScale, kMostScale) && rollouts >= 0 &&
         rollouts <= kRolloutsRemembered &&
         (scale == 0.0F ? rollouts == 0 : is_within(scale, kLeastScale, kMostScale));
}

void ValueUnit::fields(Archive& archive) {
  const ValueUnit stored{archive.field(offset), archive.field(scale),
                         archive.field(rollouts, 0, kRolloutsRemembered)};
  archive.expect(stored.usable());
}

}  // namespace rung
