#include "rung/store/slot_writer.hpp"

#include <algorithm>
#include <tuple>

namespace rung::detail {
namespace {

constexpr std::uint32_t kBlockBytes = 64;
constexpr Status kWriteFailed{Code::io_failed, "writing the checkpoint"};

// The commit record is a checkpoint of format 1 that holds a sequence number. It never changes, so
// that every release can tell which slot is the newest, whatever the slots hold.
constexpr Envelope kCommit{1, 0xFC654730, 8};
using CommitBytes = std::array<std::uint8_t, FlashSlot::kCommitBytes>;

CommitBytes commit_record(std::uint64_t sequence) {
  CommitBytes bytes{};
  const auto header = kCommit.header();
  std::uint8_t* const payload = std::copy(header.begin(), header.end(), bytes.data());
  put_word(payload, static_cast<std::uint32_t>(sequence));
  put_word(payload + 4, static_cast<std::uint32_t>(sequence >> 32U));
  put_word(payload + 8, crc32({payload, 8}));
  return bytes;
}

bool same_layout(const Flash& first, const Flash& second) {
  const auto layout = [](const Flash& of) {
    return std::tuple(of.context, of.program, of.sector_bytes, of.write_unit_bytes, of.slot_sectors,
                      of.slot_count, of.sector_sizes.data(), of.slot_bytes);
  };
  return layout(first) == layout(second);
}

// The sequence number is 0 if the record is blank, torn or damaged.
Status read_commit(const FlashSlot& slot, std::uint64_t& sequence) {
  sequence = 0;
  const Storage storage = slot.storage();
  Envelope envelope;
  const Status status = envelope.read(storage);
  if (!status.ok()) return status.code() == Code::io_failed ? status : Status();
  RUNG_TRY(require(envelope.version == kCommit.version, Code::wrong_version, "the checkpoint"));
  alignas(8) CommitBytes bytes{};
  RUNG_TRY(read_bytes(storage, 0, bytes));
  const std::uint8_t* const payload = &bytes[Envelope::kHeaderBytes];
  const std::uint64_t stored = word_at(payload) | std::uint64_t{word_at(payload + 4)} << 32U;
  if (bytes == commit_record(stored)) sequence = stored;
  return {};
}

}  // namespace

void SlotSearch::advance(const Flash& flash, std::uint32_t bytes) {
  if (!checking_) return take_next_slot(flash);
  const Status status = check_.advance(FlashSlot(flash, slot()).storage(), bytes);
  if (!status.ok()) return give_up_slot(status);
  if (!check_.done()) return;
  status_ = {};
  done_ = true;
}

// Slots without a commit record come last. One of them is intact if the power failed just after
// its checkpoint was written, or if only the record is damaged.
void SlotSearch::take_next_slot(const Flash& flash) {
  Rank next{0, 0};
  bool found = false;
  std::uint32_t unreadable = 0;
  for (std::uint32_t index = 0; index < flash.slot_count; ++index) {
    Rank rank{0, index};
    const Status status = read_commit(FlashSlot(flash, index), rank.first);
    unreadable += status.code() == Code::io_failed ? 1 : 0;
    if (status.code() == Code::wrong_version) {
      status_ = status;
      blind_ = done_ = true;
      return;
    }
    highest_sequence_ = std::max(highest_sequence_, rank.first);
    if (rank >= rank_) continue;
    next = std::max(next, rank);
    found = true;
  }
  done_ = !found;
  if (done_ && unreadable == flash.slot_count) {
    // Power cuts before the first save tear one slot. This is the driver or the chip failing.
    status_ = {Code::io_failed, "reading the flash"};
    blind_ = true;
  }
  if (done_) return;
  rank_ = next;
  const FlashSlot candidate(flash, slot());
  Envelope envelope;
  const Status status = envelope.read(candidate.storage(), candidate.state_offset());
  if (!status.ok()) return give_up_slot(status);
  format_ = envelope.version;
  check_ = PayloadCheck(envelope, candidate.state_offset());
  checking_ = true;
}

void SlotSearch::give_up_slot(Status cause) {
  checking_ = false;
  if (rank_.first != 0 && status_.code() == Code::missing) status_ = cause;
}

Status SlotWriter::begin(const Flash& flash, std::uint32_t checkpoint_bytes) {
  RUNG_TRY(flash.check());
  const std::uint32_t needed = FlashSlot(flash, 0).state_offset() + checkpoint_bytes;
  for (std::uint32_t slot = 0; slot < flash.slot_count; ++slot) {
    RUNG_TRY(
        require(needed <= FlashSlot(flash, slot).bytes(), Code::too_small, "a slot of the flash"));
  }
  slot_bytes_needed_ = needed;
  if (std::exchange(erased_ahead_, false) && still_erased(flash)) return {};
  flash_ = flash;
  search_ = {};
  spares_left_ = erased_bytes_ = 0;
  return {};
}

Status SlotWriter::erase_ahead(const Flash& flash) {
  RUNG_TRY(begin(flash, 0));
  while (!search_.done() || erased_bytes_ < FlashSlot(flash_, slot_).bytes()) {
    if (const Status status = prepare(UINT32_MAX); !status.ok()) RUNG_TRY(try_next_slot(status));
  }
  erased_ahead_ = true;
  return {};
}

// Any other save would have taken the same slot, or else a higher sequence number.
bool SlotWriter::still_erased(const Flash& flash) const {
  if (!same_layout(flash, flash_)) return false;
  SlotSearch now;
  now.advance(flash, 0);
  const FlashSlot slot(flash, slot_);
  return !now.blind() && now.highest_sequence() == search_.highest_sequence() &&
         Envelope().read(slot.storage(), slot.state_offset()).code() == Code::wrong_format;
}

Status SlotWriter::prepare(std::uint32_t bytes) {
  if (!search_.done()) {
    search_.advance(flash_, bytes);
    return search_.done() ? choose_first_slot() : Status();
  }
  const FlashSlot slot(flash_, slot_);
  RUNG_TRY(require(flash_.erase(flash_.context, slot.address() + erased_bytes_), Code::io_failed,
                   "erasing the flash"));
  erased_bytes_ += slot.sector_bytes(erased_sectors_++);
  return {};
}

Status SlotWriter::choose_first_slot() {
  if (search_.blind()) return search_.status();
  const bool found = search_.status().ok();
  if (found) RUNG_TRY(check_format(search_.format()));
  sequence_ = search_.highest_sequence();
  spares_left_ = flash_.slot_count - (found ? 1 : 0);
  // A first save always takes the same slot, so that power cuts cannot tear them all.
  enter(found ? search_.slot() + 1 : 1);
  return {};
}

void SlotWriter::enter(std::uint32_t slot) {
  slot_ = slot % flash_.slot_count;
  ++sequence_;
  const FlashSlot spare(flash_, slot_);
  address_ = spare.address() + spare.state_offset();
  filled_ = erased_sectors_ = erased_bytes_ = 0;
}

Status SlotWriter::try_next_slot(Status failure) {
  if (failure.code() != Code::io_failed || spares_left_ <= 1) return failure;
  --spares_left_;
  enter(slot_ + 1);
  return {};
}

Storage SlotWriter::storage() {
  const auto write = [](void* self, std::uint32_t /*offset*/, const void* data,
                        std::uint32_t size) {
    return static_cast<SlotWriter*>(self)->append(static_cast<const std::uint8_t*>(data), size);
  };
  return {this, nullptr, write, slot_bytes_needed_};
}

Status SlotWriter::commit() {
  if (!flush()) return kWriteFailed;
  address_ = FlashSlot(flash_, slot_).address();
  const CommitBytes record = commit_record(sequence_);
  return append(record.data(), record.size()) && flush() ? Status() : kWriteFailed;
}

bool SlotWriter::append(const std::uint8_t* data, std::uint32_t size) {
  const std::uint32_t block = std::max(kBlockBytes, flash_.write_unit_bytes);
  while (size > 0) {
    const std::uint32_t room = block - ((address_ + filled_) & (block - 1));
    const std::uint32_t piece = std::min(size, room);
    copy_bytes(&block_[filled_], data, piece);
    filled_ += piece;
    data += piece;
    size -= piece;
    if (piece == room && !flush()) return false;
  }
  return true;
}

// Reads back what it programs, since worn flash can accept a write and hold something else.
bool SlotWriter::flush() {
  const std::uint32_t unit = std::max<std::uint32_t>(flash_.write_unit_bytes, 4);
  while ((filled_ & (unit - 1)) != 0) block_[filled_++] = 0xFF;
  if (filled_ > 0 && !flash_.program(flash_.context, address_, block_.data(), filled_))
    return false;
  alignas(8) std::array<std::uint8_t, kBlockBytes> held;  // NOLINT(*-member-init)
  for (std::uint32_t offset = 0; offset < filled_; offset += kBlockBytes) {
    const std::uint32_t size = std::min(kBlockBytes, filled_ - offset);
    if (!read_words(flash_, address_ + offset, held.data(), size)) return false;
    const std::uint8_t* wanted = &block_[offset];
    for (const std::uint8_t* word = held.data(); word != held.data() + size;
         word += 4, wanted += 4) {
      if (word_at(word) != word_at(wanted)) return false;
    }
  }
  address_ += filled_;
  filled_ = 0;
  return true;
}

}  // namespace rung::detail
