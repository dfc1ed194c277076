#include "rung/core/storage.hpp"

#include <array>
#include <cstring>

namespace rung {
namespace {

constexpr std::array<std::uint32_t, 256> kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (int i = 0; i < 8; ++i) crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
    table[byte] = crc;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(Span<const std::uint8_t> bytes, std::uint32_t crc) {
  const auto byte = [](std::uint32_t sum) { return (sum >> 8U) ^ kCrcTable[sum & 255U]; };
  crc = ~crc;
  const std::uint8_t* next = bytes.begin();
  for (const std::uint8_t* end = next + (bytes.size() & ~3); next != end; next += 4)
    crc = byte(byte(byte(byte(crc ^ word_at(next)))));
  for (; next != bytes.end(); ++next) crc = byte(crc ^ *next);
  return ~crc;
}

Status read_bytes(const Storage& storage, std::uint32_t offset, Span<std::uint8_t> bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  RUNG_TRY(require(offset <= storage.size && size <= storage.size - offset, Code::truncated,
                   "the checkpoint"));
  return require(storage.read(storage.context, offset, bytes.data(), size), Code::io_failed,
                 "reading the checkpoint");
}

Status write_bytes(const Storage& storage, std::uint32_t offset, Span<const std::uint8_t> bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  RUNG_TRY(require(offset <= storage.size && size <= storage.size - offset, Code::too_small,
                   "the storage"));
  return require(size == 0 || storage.write(storage.context, offset, bytes.data(), size),
                 Code::io_failed, "writing the checkpoint");
}

void copy_bytes(std::uint8_t* to, const std::uint8_t* from, std::uint32_t size) {
  for (; size >= 4; size -= 4, to += 4, from += 4) put_word(to, word_at(from));
  for (; size > 0; --size) *to++ = *from++;
}

Storage read_only_storage(Span<const std::uint8_t> buffer) {
  Storage storage;
  storage.context = const_cast<std::uint8_t*>(buffer.data());
  storage.read = [](void* context, std::uint32_t offset, void* data, std::uint32_t size) {
    std::memcpy(data, static_cast<const std::uint8_t*>(context) + offset, size);
    return true;
  };
  storage.size = static_cast<std::uint32_t>(buffer.size());
  return storage;
}

Storage buffer_storage(Span<std::uint8_t> buffer) {
  Storage storage = read_only_storage(buffer);
  storage.write = [](void* context, std::uint32_t offset, const void* data, std::uint32_t size) {
    copy_bytes(static_cast<std::uint8_t*>(context) + offset, static_cast<const std::uint8_t*>(data),
               size);
    return true;
  };
  return storage;
}

}  // namespace rung
