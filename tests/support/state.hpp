// Checkpoints in memory, to compare and restore objects.
#pragma once

#include <cstdint>
#include <vector>

#include "rung/store/checkpoint.hpp"
#include "support/catch.hpp"

namespace rung::test {

using Bytes = std::vector<std::uint8_t>;

template <class... Objects>
Bytes saved(Objects&... objects) {
  Bytes bytes(checkpoint_bytes(objects...));
  REQUIRE_OK(save(buffer_storage(bytes), objects...));
  return bytes;
}

// Compares without printing every byte on failure.
inline bool same(const Bytes& first, const Bytes& second) { return first == second; }

// Makes the checksums of an edited checkpoint right again.
inline void reseal(Bytes& bytes) {
  const auto seal = [&](int first, int last) {
    const std::uint32_t checksum = crc32({&bytes[first], last - first});
    for (int i = 0; i < 4; ++i) bytes[last + i] = static_cast<std::uint8_t>(checksum >> (8 * i));
  };
  seal(0, 16);
  seal(20, static_cast<int>(bytes.size()) - 4);
}

}  // namespace rung::test
