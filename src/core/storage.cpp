#include "rung/core/storage.hpp"

#include <array>
#include <cstring>

namespace rung {
namespace {

// Four bits at a time: a 64-byte table, where the usual one takes a kilobyte of flash.
constexpr std::array<std::uint32_t, 16> kCrcTable = [] {
  std::array<std::uint32_t, 16> table{};
  for (std::uint32_t nibble = 0; nibble < 16; ++nibble) {
    std::uint32_t crc = nibble;
    for (int i = 0; i < 4; ++i) crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
    table[nibble] = crc;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(Span<const std::uint8_t> bytes, std::uint32_t crc) {
  const auto nibble = [](std::uint32_t sum) { return (sum >> 4U) ^ kCrcTable[sum & 15U]; };
  const auto byte = [&](std::uint32_t sum) { return nibble(nibble(sum)); };
  crc = ~crc;
  const std::uint8_t* next = bytes.begin();
  for (; bytes.end() - next >= 4; next += 4) crc = byte(byte(byte(byte(crc ^ word_at(next)))));
  for (; next != bytes.end(); ++next) crc = byte(crc ^ *next);
  return ~crc;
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
    std::memcpy(static_cast<std::uint8_t*>(context) + offset, data, size);
    return true;
  };
  return storage;
}

}  // namespace rung
