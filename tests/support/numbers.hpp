#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "rung/core/random.hpp"
#include "support/catch.hpp"

namespace rung::test {

using Floats = std::vector<float>;

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
// What a failing sensor gives.
inline const Floats kUnusable{kNan, kInfinity, -kInfinity, 3e38F, -1e13F};

inline Floats random_floats(int count, Rng& rng, float low = -1.0F, float high = 1.0F) {
  Floats values(count);
  for (float& value : values) value = rng.uniform(low, high);
  return values;
}

// The largest difference between two lists. Infinite if their sizes differ or one holds a NaN.
inline float gap(Span<const float> first, Span<const float> second) {
  if (first.size() != second.size()) return kInfinity;
  float largest = 0.0F;
  for (int i = 0; i < first.size(); ++i) {
    const float difference = std::abs(first[i] - second[i]);
    if (std::isnan(difference)) return kInfinity;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace rung::test
