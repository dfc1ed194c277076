#include "rung/rl/observations.hpp"

#include <algorithm>
#include <cstring>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// Visits the bytes eight at a time. The last word overlaps the one before, or is padded with zeros.
template <class Visit>
void each_word(const void* data, int count, Visit visit) {
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  std::uint64_t word = 0;
  if (count < 8) {
    for (int i = 0; i < count; ++i) word = word << 8U | bytes[i];
    return visit(word);
  }
#pragma GCC unroll 1
  for (int next = 0; next < count; next += 8) {
    std::memcpy(&word, bytes + std::min(next, count - 8), sizeof word);
    visit(word);
  }
}

}  // namespace

Status check_observations(Signal signal, ObservationBatch batch) {
  const int count = signal.size * batch.count;
  if (signal.kinds == 0) {
    return require(all_usable({static_cast<const float*>(batch.data), count}), Code::not_finite,
                   "an observation");
  }
  // Adding 256 - kinds to a byte carries out of it exactly when its symbol is too high.
  constexpr std::uint64_t kEachByte = 0x0101010101010101ULL;
  const std::uint64_t headroom = kEachByte * static_cast<std::uint64_t>(256 - signal.kinds);
  std::uint64_t carries = 0;
  each_word(batch.data, count, [&](std::uint64_t word) {
    carries |= (word & headroom) | ((word | headroom) & ~(word + headroom));
  });
  return require((carries & kEachByte << 7U) == 0, Code::out_of_range, "an observation's symbol");
}

void Observations::set(int row, ObservationBatch batch) const {
  const int count = signal_.size * batch.count;
  if (symbolic()) {
    std::memcpy(symbols_.slice(row * signal_.size, count).data(), batch.data, count);
  } else {
    std::memcpy(reals_.slice(row * signal_.size, count).data(), batch.data, sizeof(float) * count);
  }
}

bool Observations::holds(int row, const void* observation) const {
  return std::memcmp(at(row), observation, signal_.size) == 0;
}

int Observations::place_of(const void* observation, int places) const {
  std::uint64_t hash = 0;
  each_word(observation, signal_.size, [&](std::uint64_t word) {
    hash = (hash << 11U | hash >> 53U) + word * 0x9E3779B97F4A7C15ULL;
  });
  hash = (hash ^ hash >> 32U) * 0x9E3779B97F4A7C15ULL;
  return static_cast<int>((hash >> 32U) * static_cast<std::uint32_t>(places) >> 32U);
}

void Observations::fields(Archive& archive, int rows) {
  const int count = rows * signal_.size;
  archive.array(reals_.first(symbolic() ? 0 : count));
  archive.array(symbols_.first(symbolic() ? count : 0),
                static_cast<std::uint8_t>(signal_.kinds - 1));
}

}  // namespace rung
