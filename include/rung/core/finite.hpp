// Checks on numbers that come from outside. They read the bits, so -ffast-math cannot remove them.
#pragma once

#include <cstdint>
#include <cstring>

#include "rung/core/span.hpp"

namespace rung {

// The largest observation, reward, return or loss that is accepted. Sums of its squares still fit
// a float.
inline constexpr float kMaxMagnitude = 1e12F;

inline std::uint32_t float_bits(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline bool is_finite(float value) { return (float_bits(value) & 0x7FFFFFFFU) < 0x7F800000U; }

// Finite, and no larger than kMaxMagnitude.
inline bool is_usable(float value) {
  return (float_bits(value) & 0x7FFFFFFFU) <= float_bits(kMaxMagnitude);
}

inline bool all_usable(Span<const float> values) {
  bool usable = true;
  for (const float value : values) usable &= is_usable(value);
  return usable;
}

inline bool is_within(float value, float low, float high) {
  return is_finite(value) && value >= low && value <= high;
}

}  // namespace rung
