// The one source of randomness: xoshiro128++ (Blackman and Vigna), which needs only 32-bit
// arithmetic and 16 bytes of state.
#pragma once

#include <array>
#include <cstdint>

#include "rung/core/span.hpp"

namespace rung {

class Archive;

// Each user of a seed has its own stream, so changing a teacher changes no other draw.
enum class Stream : std::uint32_t {
  user,
  layout,
  weights,
  actions,
  minibatches,
  environment,
  teacher,
  evaluation,
  validation,
  meta_training,
};

class Rng {
 public:
  Rng() = default;
  explicit Rng(std::uint64_t seed, Stream stream = Stream::user);

  std::uint32_t bits() {
    const std::uint32_t result = rotate(state_[0] + state_[3], 7) + state_[0];
    const std::uint32_t shifted = state_[1] << 9U;
    state_[2] ^= state_[0];
    state_[3] ^= state_[1];
    state_[1] ^= state_[2];
    state_[0] ^= state_[3];
    state_[2] ^= shifted;
    state_[3] = rotate(state_[3], 11);
    return result;
  }

  // In [0, 1).
  float uniform() { return static_cast<float>(bits() >> 8U) * 0x1p-24F; }
  float uniform(float low, float high) { return low + (high - low) * uniform(); }
  bool chance(float probability) { return uniform() < probability; }

  // One of 0 to count - 1.
  int below(int count) {
    return static_cast<int>((std::uint64_t{bits()} * static_cast<std::uint32_t>(count)) >> 32U);
  }

  // Two independent standard normal values, for the price of one.
  std::array<float, 2> normal_pair();
  float normal() { return normal_pair()[0]; }

  // An index drawn with the given probabilities, which sum to 1. Never one of probability 0.
  int categorical(Span<const float> probabilities);

  template <class T>
  void shuffle(Span<T> values) {
    for (int last = values.size() - 1; last > 0; --last) {
      std::swap(values[last], values[below(last + 1)]);
    }
  }

  void fields(Archive& archive);

 private:
  static std::uint32_t rotate(std::uint32_t value, unsigned count) {
    return (value << count) | (value >> (32U - count));
  }

  std::array<std::uint32_t, 4> state_{1, 2, 3, 4};
};

}  // namespace rung
