#include "rung/store/flash_slots.hpp"

#include <algorithm>
#include <cstring>

namespace rung {
namespace {

constexpr std::uint32_t kLargestWriteUnit = 512;

// The commit record is itself a checkpoint, so a half-written or half-erased one does not verify.
struct Commit {
  std::uint64_t sequence = 0;

  void fields(Archive& archive) {
    archive.label("slot");
    archive.field(sequence);
  }
};

// One slot as a storage: the commit record, padded to whole write units, and then the checkpoint.
class Slot {
 public:
  Slot(const Flash& flash, std::uint32_t index)
      : flash_(flash), base_(index * flash.slot_sectors * flash.sector_bytes) {}

  Storage storage() const {
    const auto read = [](void* self, std::uint32_t offset, void* data, std::uint32_t size) {
      const Slot& slot = *static_cast<const Slot*>(self);
      return slot.flash_.read(slot.flash_.context, slot.base_ + offset, data, size);
    };
    return {const_cast<Slot*>(this), read, nullptr, flash_.slot_sectors * flash_.sector_bytes};
  }

  std::uint32_t state_offset() const {
    Commit any;
    return (checkpoint_bytes(any) + flash_.write_unit_bytes - 1) & ~(flash_.write_unit_bytes - 1);
  }

  // 0 if nothing was committed. That includes a failed read, since flash with error correction
  // cannot read a unit that a power cut left half written.
  std::uint64_t sequence(Status& read_status) const {
    Commit commit;
    const Status status = load(storage(), commit);
    if (status.code() == Code::io_failed) read_status = status;
    return status.ok() ? commit.sequence : 0;
  }

  Status erase(std::uint32_t bytes) const {
    for (std::uint32_t offset = 0; offset < bytes; offset += flash_.sector_bytes) {
      RUNG_TRY(require(flash_.erase(flash_.context, base_ + offset), Code::io_failed,
                       "erasing the flash"));
    }
    return {};
  }

  // Gathers the checkpoint's pieces into whole write units.
  Status write(const State& state, std::uint32_t offset) const {
    struct Writer {
      const Flash& flash;
      std::uint32_t address;
      std::uint32_t filled = 0;
      alignas(8) std::array<std::uint8_t, kLargestWriteUnit> units{};

      bool flush() {
        const std::uint32_t size =
            (filled + flash.write_unit_bytes - 1) & ~(flash.write_unit_bytes - 1);
        std::fill(units.begin() + filled, units.begin() + size, 0xFF);
        address += size;
        filled = 0;
        return size == 0 || flash.program(flash.context, address - size, units.data(), size);
      }
    } writer{flash_, base_ + offset};

    const auto append = [](void* self, std::uint32_t /*offset*/, const void* data,
                           std::uint32_t size) {
      Writer& to = *static_cast<Writer*>(self);
      for (const std::uint8_t byte :
           Span(static_cast<const std::uint8_t*>(data), static_cast<int>(size))) {
        to.units[to.filled++] = byte;
        if (to.filled == to.flash.write_unit_bytes && !to.flush()) return false;
      }
      return true;
    };
    RUNG_TRY(state.save({&writer, nullptr, append, storage().size}));
    return require(writer.flush(), Code::io_failed, "writing the checkpoint");
  }

 private:
  const Flash& flash_;
  std::uint32_t base_;
};

Status check(const Flash& flash) {
  RUNG_TRY(require(flash.read != nullptr && flash.program != nullptr && flash.erase != nullptr,
                   Code::missing, "a function of the flash"));
  const std::uint32_t unit = flash.write_unit_bytes;
  RUNG_TRY(require(unit >= 1 && unit <= kLargestWriteUnit && (unit & (unit - 1)) == 0,
                   Code::out_of_range, "write_unit_bytes"));
  RUNG_TRY(require(flash.sector_bytes >= unit && flash.sector_bytes % unit == 0, Code::out_of_range,
                   "sector_bytes"));
  return require(flash.slot_sectors >= 1 && flash.slot_sectors <= 0x7FFFFFFFU / flash.sector_bytes,
                 Code::out_of_range, "slot_sectors");
}

// The slot that a load would take.
struct Newest {
  std::uint32_t slot = 0;
  std::uint64_t highest_sequence = 0;
  Status status{Code::missing, "a checkpoint in the flash"};

  Newest(const Flash& flash, const State& state) {
    const std::array<std::uint64_t, 2> sequences{Slot(flash, 0).sequence(status),
                                                 Slot(flash, 1).sequence(status)};
    const std::uint32_t later = sequences[1] > sequences[0] ? 1 : 0;
    highest_sequence = sequences[later];
    slot = later;
    if (highest_sequence == 0) return;
    const auto verify = [&](std::uint32_t index) {
      const Slot candidate(flash, index);
      return state.verify(candidate.storage(), {candidate.state_offset()});
    };
    status = verify(later);
    // Only damage makes the older one the better. A newer state of another shape is reported.
    const bool damaged =
        !status.ok() && status.code() != Code::wrong_shape && status.code() != Code::wrong_version;
    if (damaged && sequences[1 - later] != 0 && verify(1 - later).ok()) {
      slot = 1 - later;
      status = {};
    }
  }
};

}  // namespace

Status FlashSlots::save_state(const State& state) const {
  RUNG_TRY(check(flash_));
  RUNG_TRY(state.check());
  const Newest newest(flash_, state);
  const Slot spare(flash_, 1 - newest.slot);
  const std::uint32_t bytes = spare.state_offset() + state.bytes();
  RUNG_TRY(require(bytes <= spare.storage().size, Code::too_small, "a slot of the flash"));
  RUNG_TRY(spare.erase(bytes));
  RUNG_TRY(spare.write(state, spare.state_offset()));
  // Worn flash can accept a write and hold something else.
  RUNG_TRY(state.verify(spare.storage(), {spare.state_offset()}));
  Commit commit{newest.highest_sequence + 1};
  RUNG_TRY(with_state([&](const State& record) { return spare.write(record, 0); }, commit));
  Status unread;
  return require(spare.sequence(unread) == commit.sequence, Code::io_failed,
                 "writing the checkpoint");
}

Status FlashSlots::load_state(const State& state) const {
  RUNG_TRY(check(flash_));
  const Newest newest(flash_, state);
  RUNG_TRY(newest.status);
  const Slot slot(flash_, newest.slot);
  return state.load(slot.storage(), {slot.state_offset()});
}

}  // namespace rung
