// Random bytes never pass a checksum. So the input is read as edits to a good file, whose
// checksums are then made right, which lets the fuzzer reach what lies behind them.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "rung/core/archive.hpp"

// Each edit is four bytes: a place, and the byte to put there. `bytes` holds whole checkpoints.
inline void apply_edits(std::vector<std::uint8_t>& bytes, const std::uint8_t* edits,
                        std::size_t size) {
  std::vector<std::size_t> starts{0};
  for (std::uint32_t payload = 0; starts.back() < bytes.size();
       starts.push_back(starts.back() + 24 + payload)) {
    std::memcpy(&payload, &bytes[starts.back() + 12], sizeof payload);
  }
  for (; size >= 4; size -= 4, edits += 4) {
    const std::size_t distance =
        (edits[0] | edits[1] << 8U | (edits[2] & 0x7FU) << 16U) % bytes.size();
    bytes[edits[2] < 0x80 ? distance : bytes.size() - 1 - distance] = edits[3];
  }
  const auto seal = [&](std::size_t first, std::size_t last) {
    const std::uint32_t checksum = rung::crc32({&bytes[first], static_cast<int>(last - first)});
    std::memcpy(&bytes[last], &checksum, sizeof checksum);
  };
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    seal(starts[i], starts[i] + 16);
    seal(starts[i] + 20, starts[i + 1] - 4);
  }
}
