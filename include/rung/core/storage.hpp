// Where checkpoints are kept, and the checksum that guards them.
#pragma once

#include <cstdint>

#include "rung/core/span.hpp"
#include "rung/core/status.hpp"

namespace rung {

// CRC-32 as in zlib. Pass an earlier result as `crc` to continue it.
std::uint32_t crc32(Span<const std::uint8_t> bytes, std::uint32_t crc = 0);

// The user's flash, file or buffer. Both functions return false on failure. Writes come in order.
struct Storage {
  void* context = nullptr;
  bool (*read)(void* context, std::uint32_t offset, void* data, std::uint32_t size) = nullptr;
  bool (*write)(void* context, std::uint32_t offset, const void* data,
                std::uint32_t size) = nullptr;
  std::uint32_t size = 0;  // Bytes that can be read or written.
};

// A storage over a buffer, which must outlive it.
Storage buffer_storage(Span<std::uint8_t> buffer);
Storage read_only_storage(Span<const std::uint8_t> buffer);

// One call of the storage's function, with its failure as a status.
Status read_bytes(const Storage& storage, std::uint32_t offset, Span<std::uint8_t> bytes);
Status write_bytes(const Storage& storage, std::uint32_t offset, Span<const std::uint8_t> bytes);

// As memcpy, which the small C libraries of boards do a byte at a time.
void copy_bytes(std::uint8_t* to, const std::uint8_t* from, std::uint32_t size);

// Stored words are little-endian on every processor.
inline std::uint32_t word_at(const std::uint8_t* bytes) {
  return std::uint32_t{bytes[0]} | std::uint32_t{bytes[1]} << 8U | std::uint32_t{bytes[2]} << 16U |
         std::uint32_t{bytes[3]} << 24U;
}

inline void put_word(std::uint8_t* bytes, std::uint32_t word) {
  bytes[0] = static_cast<std::uint8_t>(word);
  bytes[1] = static_cast<std::uint8_t>(word >> 8U);
  bytes[2] = static_cast<std::uint8_t>(word >> 16U);
  bytes[3] = static_cast<std::uint8_t>(word >> 24U);
}

}  // namespace rung
