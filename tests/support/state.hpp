// Checkpoints in memory, to compare and restore objects.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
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

// Where the fields of the first section of this name start. The outermost one is "".
inline int fields_of(const Bytes& bytes, const std::string& name) {
  const std::string start = static_cast<char>(name.size()) + name;
  const auto found = std::search(bytes.begin() + 20, bytes.end(), start.begin(), start.end());
  REQUIRE(found != bytes.end());
  return static_cast<int>(found - bytes.begin() + start.size()) + 13;
}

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
