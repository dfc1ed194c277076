// NOR flash for tests. Its power can fail at any byte, and it notes every misuse of the driver.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>

#include "rung/store/flash_slots.hpp"
#include "support/state.hpp"

namespace rung::test {

struct Chip {
  static constexpr long kMains = 1L << 30;

  std::vector<std::uint32_t> sectors;
  std::uint32_t unit;
  std::uint32_t slot_bytes;
  std::uint32_t slot_count;
  Bytes cells;
  Bytes torn;           // For each write unit: with ECC, it cannot be read until it is erased.
  long power = kMains;  // Bytes that it can still change. The next one is left half changed.
  bool ecc = false;
  bool erases_backwards = false;  // So that a commit record outlives the state that it stands for.
  std::uint32_t worn_from = 0, worn_to = 0;  // A bit of each of these bytes is stuck.
  long failing_read = -1;                    // Counts down, and that one read fails.
  int erases = 0;
  bool unreachable = false;
  bool misused = false;

  Chip(std::vector<std::uint32_t> sector_sizes, std::uint32_t unit_bytes, std::uint32_t slot,
       std::uint32_t count = 2)
      : sectors(std::move(sector_sizes)),
        unit(unit_bytes),
        slot_bytes(slot),
        slot_count(count),
        cells(std::accumulate(sectors.begin(), sectors.end(), 0U), 0x5A),
        torn(cells.size() / unit) {}

  bool change(std::uint32_t address, std::uint8_t value) {
    if (power == 0) cells.at(address) = (cells[address] & 0xF0U) | (value & 0x0FU);
    if (power-- <= 0) return false;
    cells.at(address) = value | (address >= worn_from && address < worn_to ? 0x10U : 0U);
    return true;
  }

  void check_alignment(std::uint32_t address, const void* data, std::uint32_t size) {
    misused |= address % 4 != 0 || size % 4 != 0 || reinterpret_cast<std::uintptr_t>(data) % 8 != 0;
  }

  bool read(std::uint32_t address, void* data, std::uint32_t size) {
    check_alignment(address, data, size);
    std::memcpy(data, &cells.at(address + size - 1) + 1 - size, size);
    const auto first = torn.begin() + address / unit;
    const auto last = torn.begin() + (address + size - 1) / unit + 1;
    return failing_read-- != 0 && !unreachable && !(ecc && std::find(first, last, 1) != last);
  }

  bool program(std::uint32_t address, const std::uint8_t* data, std::uint32_t size) {
    if (power < 0) return false;
    check_alignment(address, data, size);
    const std::uint32_t block = std::max(unit, 64U);
    misused |= address % unit != 0 || size % unit != 0 || address % block + size > block;
    for (std::uint32_t i = 0; i < size; ++i) {
      misused |= cells.at(address + i) != 0xFF || torn[(address + i) / unit] != 0;
      if (change(address + i, data[i])) continue;
      torn[(address + i) / unit] = 1;
      return false;
    }
    return true;
  }

  bool erase(std::uint32_t address) {
    if (power < 0) return false;
    ++erases;
    std::uint32_t start = 0;
    auto sector = sectors.begin();
    while (start < address) start += *sector++;
    misused |= start != address;
    std::fill_n(&torn[start / unit], *sector / unit, 1);
    for (std::uint32_t i = 0; i < *sector; ++i) {
      if (!change(start + (erases_backwards ? *sector - 1 - i : i), 0xFF)) return false;
    }
    std::fill_n(&torn[start / unit], *sector / unit, 0);
    return true;
  }

  Flash flash() {
    Flash driver;
    driver.context = this;
    driver.read = [](void* self, std::uint32_t address, void* data, std::uint32_t size) {
      return static_cast<Chip*>(self)->read(address, data, size);
    };
    driver.program = [](void* self, std::uint32_t address, const void* data, std::uint32_t size) {
      return static_cast<Chip*>(self)->program(address, static_cast<const std::uint8_t*>(data),
                                               size);
    };
    driver.erase = [](void* self, std::uint32_t address) {
      return static_cast<Chip*>(self)->erase(address);
    };
    driver.write_unit_bytes = unit;
    driver.slot_count = slot_count;
    if (std::equal(sectors.begin() + 1, sectors.end(), sectors.begin())) {
      driver.sector_bytes = sectors[0];
      driver.slot_sectors = slot_bytes / sectors[0];
    } else {
      driver.sector_sizes = sectors;
      driver.slot_bytes = slot_bytes;
    }
    return driver;
  }

  FlashSlots slots() { return FlashSlots(flash()); }
};

}  // namespace rung::test
