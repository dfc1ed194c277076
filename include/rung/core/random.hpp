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

// The index in whose stretch of [0, 1) the point lies, given probabilities that sum to 1. Never
// one of probability 0.
int index_at(Span<const float> probabilities, float point);

// Points in [0, 1) that step by the golden ratio. Each is uniform, like a random one, but any few
// in a row are spread evenly, so a short run of draws holds each task in close to its share.
class EvenPoints {
 public:
  EvenPoints() = default;
  explicit EvenPoints(std::uint32_t start) : phase_(start) {}
  float next() { return static_cast<float>((phase_ += 0x9E3779B9U) >> 8U) * 0x1p-24F; }
  void fields(Archive& archive);

 private:
  std::uint32_t phase_ = 0;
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

  int categorical(Span<const float> probabilities) { return index_at(probabilities, uniform()); }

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
