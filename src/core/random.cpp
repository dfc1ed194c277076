#include "rung/core/random.hpp"

#include <cmath>

#include "rung/core/archive.hpp"

namespace rung {
namespace {

// SplitMix64: neighbouring seeds give unrelated states.
std::uint64_t mix(std::uint64_t& counter) {
  std::uint64_t value = counter += 0x9E3779B97F4A7C15ULL;
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
  return value ^ (value >> 31U);
}

}  // namespace

Rng::Rng(std::uint64_t seed, Stream stream) {
  std::uint64_t counter = mix(seed) + static_cast<std::uint32_t>(stream);
  for (std::uint32_t& part : state_) part = static_cast<std::uint32_t>(mix(counter) >> 32U);
}

// Marsaglia's polar method, which needs no trigonometry.
std::array<float, 2> Rng::normal_pair() {
  while (true) {
    const float x = uniform(-1.0F, 1.0F);
    const float y = uniform(-1.0F, 1.0F);
    const float radius_squared = x * x + y * y;
    if (radius_squared > 0.0F && radius_squared < 1.0F) {
      const float scale = std::sqrt(-2.0F * std::log(radius_squared) / radius_squared);
      return {x * scale, y * scale};
    }
  }
}

int index_at(Span<const float> probabilities, float point) {
  // Counting instead of stopping early leaves no branch to mispredict.
  int index = 0;
  float total = 0.0F;
  for (const float probability : probabilities.first(probabilities.size() - 1)) {
    total += probability;
    index += static_cast<int>(total <= point);
  }
  // Rounding can leave the total just under the point.
  while (index > 0 && probabilities[index] <= 0.0F) --index;
  return index;
}

void EvenPoints::fields(Archive& archive) { archive.field(phase_); }

void Rng::fields(Archive& archive) {
  std::uint32_t any_bit = 0;
  for (std::uint32_t& part : state_) any_bit |= archive.field(part);
  archive.expect(any_bit != 0);  // The generator never leaves the zero state.
}

}  // namespace rung
