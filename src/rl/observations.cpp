#include "rung/rl/observations.hpp"

#include <algorithm>
#include <cstring>

#include "rung/core/finite.hpp"

namespace rung {

Status check_observations(Signal signal, ObservationBatch batch) {
  const int count = signal.size * batch.count;
  if (signal.kinds == 0) {
    return require(all_usable({static_cast<const float*>(batch.data), count}), Code::not_finite,
                   "an observation");
  }
  std::uint8_t highest = 0;
  for (const std::uint8_t symbol : Span(static_cast<const std::uint8_t*>(batch.data), count)) {
    highest = std::max(highest, symbol);
  }
  return require(highest < signal.kinds, Code::out_of_range, "an observation's symbol");
}

void Observations::set(int row, ObservationBatch batch) const {
  const int count = signal_.size * batch.count;
  if (symbolic()) {
    std::memcpy(symbols_.slice(row * signal_.size, count).data(), batch.data, count);
  } else {
    reals_.slice(row * signal_.size, count)
        .copy_from({static_cast<const float*>(batch.data), count});
  }
}

bool Observations::holds(int row, const void* observation) const {
  return std::memcmp(at(row), observation, signal_.size) == 0;
}

// A multiplicative hash, eight cells at a time.
int Observations::place_of(const void* observation, int places) const {
  const auto* cells = static_cast<const std::uint8_t*>(observation);
  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t word) {
    hash = (hash ^ hash >> 32U ^ word) * 0x9E3779B97F4A7C15ULL;
  };
  int cell = 0;
  for (std::uint64_t word = 0; cell + 8 <= signal_.size; cell += 8) {
    std::memcpy(&word, cells + cell, sizeof word);
    mix(word);
  }
  for (; cell < signal_.size; ++cell) mix(cells[cell]);
  return static_cast<int>((hash >> 32U) * static_cast<std::uint32_t>(places) >> 32U);
}

void Observations::fields(Archive& archive) {
  archive.array(reals_);
  archive.array(symbols_, static_cast<std::uint8_t>(signal_.kinds - 1));
}

}  // namespace rung
