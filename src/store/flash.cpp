#include "rung/store/flash.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace rung {
namespace {

constexpr std::uint32_t kLargestRegion = 0x7FFFFFFF;
constexpr int kReadAttempts = 3;

}  // namespace

Status Flash::check() const {
  // Not `missing`, which boot code takes for a first start.
  RUNG_TRY(require(read != nullptr && program != nullptr && erase != nullptr, Code::unsupported,
                   "a flash without read, program or erase"));
  const std::uint32_t unit = write_unit_bytes;
  RUNG_TRY(require(unit >= 1 && unit <= kLargestWriteUnit && (unit & (unit - 1)) == 0,
                   Code::out_of_range, "write_unit_bytes"));
  RUNG_TRY(require(slot_count >= 2 && slot_count <= kMostSlots, Code::out_of_range, "slot_count"));
  const auto is_sector = [&](std::uint32_t bytes) {
    return bytes > 0 && bytes % std::max<std::uint32_t>(unit, 4) == 0;
  };
  if (sector_sizes.empty()) {
    RUNG_TRY(require(is_sector(sector_bytes), Code::out_of_range, "sector_bytes"));
    return require(slot_sectors >= 1 && slot_sectors <= kLargestRegion / slot_count / sector_bytes,
                   Code::out_of_range, "slot_sectors");
  }
  RUNG_TRY(require(sector_bytes == 0 && slot_sectors == 0, Code::unsupported,
                   "sector_sizes beside sector_bytes or slot_sectors"));
  std::uint32_t total = 0;
  for (const std::uint32_t bytes : sector_sizes) {
    RUNG_TRY(require(is_sector(bytes) && bytes <= kLargestRegion - total, Code::out_of_range,
                     "one of sector_sizes"));
    total += bytes;
  }
  RUNG_TRY(require(slot_bytes > 0, Code::out_of_range, "slot_bytes"));
  return require(detail::FlashSlot(*this, slot_count - 1).bytes() >= slot_bytes, Code::too_small,
                 "the sum of sector_sizes, for so many slots,");
}

namespace detail {

bool read_words(const Flash& flash, std::uint32_t address, void* words, std::uint32_t size) {
  for (int attempt = 0; attempt < kReadAttempts; ++attempt) {
    if (flash.read(flash.context, address, words, size)) return true;
  }
  return false;
}

FlashSlot::FlashSlot(const Flash& flash, std::uint32_t index) : flash_(flash) {
  if (flash.sector_sizes.empty()) {
    bytes_ = flash.slot_sectors * flash.sector_bytes;
    address_ = index * bytes_;
    return;
  }
  int sector = 0;
  for (std::uint32_t slot = 0; slot <= index; ++slot) {
    address_ += bytes_;
    first_sector_ = static_cast<std::uint32_t>(sector);
    for (bytes_ = 0; bytes_ < flash.slot_bytes && sector < flash.sector_sizes.size(); ++sector)
      bytes_ += flash.sector_sizes[sector];
  }
}

std::uint32_t FlashSlot::sector_bytes(std::uint32_t sector) const {
  if (flash_.sector_sizes.empty()) return flash_.sector_bytes;
  return flash_.sector_sizes[static_cast<int>(first_sector_ + sector)];
}

std::uint32_t FlashSlot::state_offset() const {
  return std::max(kCommitBytes, flash_.write_unit_bytes);
}

Storage FlashSlot::storage() const {
  const auto read_slot = [](void* self, std::uint32_t offset, void* data, std::uint32_t size) {
    return static_cast<const FlashSlot*>(self)->read(offset, static_cast<std::uint8_t*>(data),
                                                     size);
  };
  return {const_cast<FlashSlot*>(this), read_slot, nullptr, bytes_};
}

bool FlashSlot::read(std::uint32_t offset, std::uint8_t* data, std::uint32_t size) const {
  if (offset % 4 == 0 && size % 4 == 0 && reinterpret_cast<std::uintptr_t>(data) % 8 == 0)
    return read_words(flash_, address_ + offset, data, size);
  alignas(8) std::array<std::uint8_t, 72> words{};
  while (size > 0) {
    const std::uint32_t before = offset % 4;
    const std::uint32_t piece = std::min<std::uint32_t>(size, words.size() - before);
    if (!read_words(flash_, address_ + offset - before, words.data(), (before + piece + 3) & ~3U))
      return false;
    std::memcpy(data, &words[before], piece);
    data += piece;
    offset += piece;
    size -= piece;
  }
  return true;
}

}  // namespace detail
}  // namespace rung
