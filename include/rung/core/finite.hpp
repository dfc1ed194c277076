// Checks on numbers that come from outside. They read the bits, so -ffast-math cannot remove them.
#pragma once

#include <algorithm>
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
  std::uint32_t largest = 0;
  for (const float value : values) largest = std::max(largest, float_bits(value) & 0x7FFFFFFFU);
  return largest <= float_bits(kMaxMagnitude);
}

// In two halves: on ARM, converting all 64 bits at once links double-precision code.
inline float to_float(std::uint64_t count) {
  return static_cast<float>(static_cast<std::uint32_t>(count >> 32U)) * 0x1p32F +
         static_cast<float>(static_cast<std::uint32_t>(count));
}

inline bool is_within(float value, float low, float high) {
  return is_finite(value) && value >= low && value <= high;
}

}  // namespace rung
