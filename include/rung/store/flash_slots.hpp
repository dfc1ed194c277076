// Checkpoints in flash that survive a power cut.
//
// Two slots are used in turn. A save erases the one that does not hold the newest state, writes
// the checkpoint, and only then a commit record with the next sequence number. Wherever the power
// fails, the next load finds the old state or the new one.
//
//   rung::FlashSlots slots(flash);
//   status = slots.load(teacher, learner);   // `missing` on the first start.
//   status = slots.save(teacher, learner);
#pragma once

#include "rung/store/checkpoint.hpp"

namespace rung {

// The user's flash driver. Addresses count from the start of the region, which begins on a sector
// and holds both slots. Each function returns false on failure.
struct Flash {
  void* context = nullptr;
  bool (*read)(void* context, std::uint32_t address, void* data, std::uint32_t size) = nullptr;
  // Whole, aligned write units, each at most once after an erase.
  bool (*program)(void* context, std::uint32_t address, const void* data,
                  std::uint32_t size) = nullptr;
  // The one sector that starts at `address`.
  bool (*erase)(void* context, std::uint32_t address) = nullptr;
  std::uint32_t sector_bytes = 0;
  std::uint32_t write_unit_bytes = 0;  // A power of two, up to 512.
  std::uint32_t slot_sectors = 0;
};

class FlashSlots {
 public:
  explicit FlashSlots(const Flash& flash) : flash_(flash) {}

  template <class... Objects>
  Status save(Objects&... objects) const {
    return with_state([this](const State& state) { return save_state(state); }, objects...);
  }
  // Takes the newest slot that is whole.
  template <class... Objects>
  Status load(Objects&... objects) const {
    return with_state([this](const State& state) { return load_state(state); }, objects...);
  }

 private:
  Status save_state(const State& state) const;
  Status load_state(const State& state) const;

  Flash flash_;
};

}  // namespace rung
