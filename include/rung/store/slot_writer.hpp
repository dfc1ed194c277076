// The steps of a save to flash, each of which can be taken in slices. Users call FlashSlots or
// SlicedSave instead.
#pragma once

#include <utility>

#include "rung/store/checkpoint.hpp"
#include "rung/store/flash.hpp"

namespace rung::detail {

// Finds the newest slot whose checkpoint is intact.
class SlotSearch {
 public:
  bool done() const { return done_; }
  // Checks about `bytes` more.
  void advance(const Flash& flash, std::uint32_t bytes);

  // These hold once it is done. Without an intact slot the status says why, and is `missing` only
  // if no save was ever completed.
  Status status() const { return status_; }
  std::uint32_t slot() const { return rank_.second; }
  std::uint32_t format() const { return format_; }
  std::uint64_t highest_sequence() const { return highest_sequence_; }
  // Whether the flash may hold something that this build cannot judge, and so must not erase.
  bool blind() const { return blind_; }

 private:
  using Rank = std::pair<std::uint64_t, std::uint32_t>;  // A sequence number, and a slot.

  void take_next_slot(const Flash& flash);
  void give_up_slot(Status cause);

  Status status_{Code::missing, "a checkpoint in the flash"};
  Rank rank_{UINT64_MAX, UINT32_MAX};
  std::uint64_t highest_sequence_ = 0;
  PayloadCheck check_;
  std::uint32_t format_ = 0;
  bool checking_ = false;
  bool blind_ = false;
  bool done_ = false;
};

// Writes one checkpoint to a spare slot, and moves on to the next spare if that one fails.
//
//   begin();  prepare() until ready();  write to storage();  commit();
//   If any of these fails in a slot: try_next_slot(), and again from prepare().
class SlotWriter {
 public:
  Status begin(const Flash& flash, std::uint32_t checkpoint_bytes);
  // Erases a whole spare slot now, which the next begin() uses if no other save comes between.
  Status erase_ahead(const Flash& flash);
  // Checks about `bytes` of the newest slot, or erases one sector of the spare.
  Status prepare(std::uint32_t bytes);
  bool ready() const { return erased_bytes_ >= slot_bytes_needed_; }
  // Takes the checkpoint's bytes in order.
  Storage storage();
  Status commit();
  // Returns `failure` unless the slot is to blame and another spare is left.
  Status try_next_slot(Status failure);

 private:
  Status choose_first_slot();
  bool still_erased(const Flash& flash) const;
  void enter(std::uint32_t slot);
  bool append(const std::uint8_t* data, std::uint32_t size);
  bool flush();

  Flash flash_;
  SlotSearch search_;
  std::uint64_t sequence_ = 0;
  std::uint32_t slot_bytes_needed_ = 0;
  std::uint32_t slot_ = 0;
  std::uint32_t spares_left_ = 0;  // Counting the present one.
  std::uint32_t erased_sectors_ = 0;
  std::uint32_t erased_bytes_ = 0;
  std::uint32_t address_ = 0;  // Of the bytes that wait in block_.
  std::uint32_t filled_ = 0;
  bool erased_ahead_ = false;
  alignas(8) std::array<std::uint8_t, Flash::kLargestWriteUnit> block_{};
};

}  // namespace rung::detail
