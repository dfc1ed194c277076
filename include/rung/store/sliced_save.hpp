// Saves the small form from a running control loop, a slice at a time.
//
//   rung::SlicedSave<2048> saving;
//   status = saving.begin(slots, teacher, learner);
//   if (saving.under_way()) status = saving.step();   // Once in each period.
//
// The checkpoint holds the state at begin(). Meanwhile the teacher may be used, and act() and
// observe() may go on, also from an interrupt. learn() must wait: if the weights change, the save
// fails. A save that fails or is dropped leaves the flash's last checkpoint as it was.
#pragma once

#include "rung/store/flash_slots.hpp"
#include "rung/store/frozen_state.hpp"
#include "rung/store/slot_writer.hpp"

namespace rung {

// The room that a save in slices needs: all of the small form but the networks and their optimiser.
template <class... Objects>
std::uint32_t sliced_save_bytes(Objects&... objects) {
  return with_state([](const State& state) { return FrozenState::room_for(state); }, objects...);
}

class SlicedSaveCore {
 public:
  static constexpr std::uint32_t kSliceBytes = 2048;

  // `room` must outlive this.
  explicit SlicedSaveCore(Span<std::uint8_t> room) : room_(room) {}
  SlicedSaveCore(const SlicedSaveCore&) = delete;
  SlicedSaveCore& operator=(const SlicedSaveCore&) = delete;

  // Erases a spare slot now, so that the next save needs no erase. On many chips an erase stalls
  // the processor, so call this while that does no harm.
  Status erase_ahead(const FlashSlots& slots);
  // To FlashSlots or a Storage. The objects must outlive the save.
  template <class Target, class... Objects>
  Status begin(const Target& target, Objects&... objects) {
    return with_state([&](const State& state) { return start(target, state); }, objects...);
  }
  bool under_way() const { return under_way_; }
  // Checks or writes about `bytes`, or erases one sector. A failure ends the save.
  Status step(std::uint32_t bytes = kSliceBytes);
  void cancel() { under_way_ = false; }

 private:
  Status start(const FlashSlots& slots, const State& state);
  Status start(const Storage& storage, const State& state);
  Status freeze(const State& state);
  Status step_in_slot(std::uint32_t bytes);

  Span<std::uint8_t> room_;
  FrozenState frozen_;
  Storage storage_;  // Without a write function when saving to flash.
  detail::SlotWriter writer_;
  bool under_way_ = false;
};

// RoomBytes is at least sliced_save_bytes() of the objects.
template <int RoomBytes>
class SlicedSave : public SlicedSaveCore {
 public:
  SlicedSave() : SlicedSaveCore({bytes_, RoomBytes}) {}

 private:
  std::uint8_t bytes_[RoomBytes]{};
};

}  // namespace rung
