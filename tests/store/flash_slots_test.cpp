#include "rung/store/flash_slots.hpp"

#include <cstring>

#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr std::uint32_t kSector = 128;
constexpr std::uint32_t kSlotSectors = 3;

// NOR flash whose power fails after a number of bytes. The byte under way is left half changed.
struct Chip {
  explicit Chip(std::uint32_t unit_bytes) : unit(unit_bytes) {}

  bool change(std::uint32_t address, std::uint8_t value) {
    if (power == 0) cells[address] = (cells[address] & 0xF0U) | (value & 0x0FU);
    if (power-- <= 0) return false;
    cells[address] = value | stuck_bits;
    return true;
  }

  FlashSlots slots() {
    Flash flash{this, nullptr, nullptr, nullptr, kSector, unit, kSlotSectors};
    flash.read = [](void* self, std::uint32_t address, void* data, std::uint32_t size) {
      std::memcpy(data, &static_cast<Chip*>(self)->cells.at(address + size - 1) + 1 - size, size);
      return true;
    };
    flash.program = [](void* self, std::uint32_t address, const void* data, std::uint32_t size) {
      Chip& chip = *static_cast<Chip*>(self);
      chip.misused |= address % chip.unit != 0 || size % chip.unit != 0;
      for (std::uint32_t i = 0; i < size; ++i) {
        chip.misused |= chip.cells.at(address + i) != 0xFF;
        if (!chip.change(address + i, static_cast<const std::uint8_t*>(data)[i])) return false;
      }
      return true;
    };
    // From the end, so that a commit record outlives the state that it stands for.
    flash.erase = [](void* self, std::uint32_t address) {
      Chip& chip = *static_cast<Chip*>(self);
      chip.misused |= address % kSector != 0;
      for (std::uint32_t i = 0; i < kSector; ++i) {
        if (!chip.change(address + (chip.erases_backwards ? kSector - 1 - i : i), 0xFF))
          return false;
      }
      return true;
    };
    return FlashSlots(flash);
  }

  std::uint32_t unit;
  Bytes cells = Bytes(2 * kSlotSectors * kSector, 0x5A);
  long power = 1L << 30;
  bool erases_backwards = false;
  std::uint8_t stuck_bits = 0;
  bool misused = false;
};

template <int Size = 50>
struct Generation {
  explicit Generation(float number = 0.0F) { values.fill(number); }
  void fields(Archive& archive) { archive.array(values); }
  std::array<float, Size> values{};
};

// 0 if nothing loads.
float stored_in(Chip& chip) {
  Generation loaded;
  const Status status = chip.slots().load(loaded);
  REQUIRE((status.ok() || status.code() == Code::missing));
  REQUIRE(loaded.values == Generation(loaded.values[0]).values);
  return loaded.values[0];
}

Status store(Chip& chip, float number) {
  Generation state(number);
  return chip.slots().save(state);
}

}  // namespace

TEST_CASE("a power cut at any byte of an erase or a save leaves the old state or the new",
          "[flash]") {
  Chip chip(GENERATE(1U, 8U, 32U));
  chip.erases_backwards = GENERATE(false, true);
  for (const float next : {1.0F, 2.0F, 3.0F, 4.0F}) {
    long cuts = 0;
    for (;; ++cuts) {
      Chip cut = chip;
      cut.power = cuts;
      if (store(cut, next).ok()) break;
      cut.power = chip.power;
      const float found = stored_in(cut);
      REQUIRE((found == next - 1.0F || found == next));
      // A second cut, early in the next save, must not lose it either.
      Chip again = cut;
      again.power = 40;
      REQUIRE(!store(again, 9.0F).ok());
      REQUIRE(stored_in(again) == found);
      REQUIRE_OK(store(cut, 9.0F));
      REQUIRE(stored_in(cut) == 9.0F);
      REQUIRE(!cut.misused);
    }
    REQUIRE(cuts > 2 * kSector + 200);
    REQUIRE_OK(store(chip, next));
    REQUIRE(stored_in(chip) == next);
  }
}

TEST_CASE("damage to the newest slot falls back to the older, which a save then spares",
          "[flash]") {
  Chip chip(4);
  REQUIRE_OK(store(chip, 1.0F));
  REQUIRE_OK(store(chip, 2.0F));
  chip.cells[100] ^= 1U;
  REQUIRE(stored_in(chip) == 1.0F);
  chip.power = 300;
  REQUIRE(!store(chip, 3.0F).ok());
  REQUIRE(stored_in(chip) == 1.0F);
}

TEST_CASE("worn flash, a state too large and another shape are refused", "[flash]") {
  Chip chip(4);
  REQUIRE_OK(store(chip, 1.0F));
  const Bytes before = chip.cells;
  Generation<200> large;
  REQUIRE_SAYS(chip.slots().save(large), "a slot of the flash is too small");
  REQUIRE(same(chip.cells, before));
  Generation<49> other;
  REQUIRE(chip.slots().load(other).code() == Code::wrong_shape);
  chip.stuck_bits = 0x10;
  REQUIRE(!store(chip, 2.0F).ok());
  REQUIRE(stored_in(chip) == 1.0F);
  chip.unit = 3;
  REQUIRE_SAYS(store(chip, 2.0F), "write_unit_bytes is out of range");
}
