// Checkpoints in memory, to compare and restore objects.
#pragma once

#include <cstdint>
#include <vector>

#include "rung/core/checkpoint.hpp"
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

}  // namespace rung::test
