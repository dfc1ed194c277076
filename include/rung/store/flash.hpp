// The user's flash, and how it is divided into slots.
#pragma once

#include <cstdint>

#include "rung/core/status.hpp"
#include "rung/core/storage.hpp"

namespace rung {

// The driver. Addresses count from the start of the region, which begins on a sector and holds all
// the slots. Each function returns false on failure. Addresses and sizes are multiples of 4, and
// buffers are aligned to 8.
struct Flash {
  static constexpr std::uint32_t kLargestWriteUnit = 512;
  static constexpr std::uint32_t kMostSlots = 32;

  void* context = nullptr;
  // It must read erased flash, and return false for a word that error correction rejects.
  bool (*read)(void* context, std::uint32_t address, void* data, std::uint32_t size) = nullptr;
  // Whole, aligned write units, each at most once after an erase. A call stays within one aligned
  // block of 64 bytes, or one write unit if that is larger.
  bool (*program)(void* context, std::uint32_t address, const void* data,
                  std::uint32_t size) = nullptr;
  // The one sector that starts at `address`.
  bool (*erase)(void* context, std::uint32_t address) = nullptr;
  std::uint32_t sector_bytes = 0;
  std::uint32_t write_unit_bytes = 0;  // A power of two.
  std::uint32_t slot_sectors = 0;
  // They are used in turn, which spreads the wear. With more than two, saving outlives a worn one.
  std::uint32_t slot_count = 2;
  // For unequal sectors, in place of sector_bytes and slot_sectors: the size of each in order, in
  // an array that outlives this. Each slot takes the fewest sectors that hold slot_bytes.
  Span<const std::uint32_t> sector_sizes{};
  std::uint32_t slot_bytes = 0;

  Status check() const;
};

namespace detail {

// One slot of a flash that has been checked: a commit record, and then a checkpoint.
class FlashSlot {
 public:
  static constexpr std::uint32_t kCommitBytes = 32;

  FlashSlot(const Flash& flash, std::uint32_t index);

  std::uint32_t address() const { return address_; }
  std::uint32_t bytes() const { return bytes_; }
  // The size of the slot's sector with this number.
  std::uint32_t sector_bytes(std::uint32_t sector) const;
  std::uint32_t state_offset() const;
  // Reads at any offset and size, whatever the driver needs. It is valid while this lives.
  Storage storage() const;

 private:
  bool read(std::uint32_t offset, std::uint8_t* data, std::uint32_t size) const;

  const Flash& flash_;
  std::uint32_t address_ = 0;
  std::uint32_t bytes_ = 0;
  std::uint32_t first_sector_ = 0;
};

// Reads whole words. A failure that persists is taken for damage, and a single one is not.
bool read_words(const Flash& flash, std::uint32_t address, void* words, std::uint32_t size);

}  // namespace detail
}  // namespace rung
