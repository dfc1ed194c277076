// The driver that the manual's boot code asks for, over the file flash.bin, since QEMU does not
// emulate the chip's flash controller. Include it in one source of an image.
#pragma once

#include <array>

#include "board.hpp"
#include "boot.hpp"

inline rung::Storage flash_file;
inline int parts_afresh = 0;

// NOLINTBEGIN(misc-definitions-in-headers)
bool read_flash(void* /*context*/, std::uint32_t address, void* data, std::uint32_t size) {
  return flash_file.read(flash_file.context, address, data, size);
}

bool program_flash(void* /*context*/, std::uint32_t address, const void* data, std::uint32_t size) {
  return flash_file.write(flash_file.context, address, data, size);
}

bool erase_sector(void* context, std::uint32_t address) {
  static constexpr auto kErased = [] {
    std::array<std::uint8_t, 1024> bytes{};
    for (std::uint8_t& byte : bytes) byte = 0xFF;
    return bytes;
  }();
  for (std::uint32_t offset = 0; offset < kSectorBytes; offset += kErased.size()) {
    if (!program_flash(context, address + offset, kErased.data(), kErased.size())) return false;
  }
  return true;
}

void log_afresh(const char* part, const char* subject, const char* problem) {
  for (const char* text : {"afresh: ", part, ": ", subject, " ", problem, "\n"}) board::print(text);
  ++parts_afresh;
}
// NOLINTEND(misc-definitions-in-headers)

// Opens what an earlier image left, or else makes a new chip.
inline rung::Status attach_flash() {
  flash_file = board::open_file("flash.bin", board::Access::update);
  if (flash_file.size > 0) return {};
  flash_file = board::open_file("flash.bin", board::Access::create);
  return slots().erase();
}
