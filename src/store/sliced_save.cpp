#include "rung/store/sliced_save.hpp"

namespace rung {

Status SlicedSaveCore::freeze(const State& state) {
  RUNG_TRY(require(!under_way_, Code::wrong_order, "begin() during a save"));
  return frozen_.take(state, room_);
}

Status SlicedSaveCore::erase_ahead(const FlashSlots& slots) {
  RUNG_TRY(require(!under_way_, Code::wrong_order, "erase_ahead() during a save"));
  return writer_.erase_ahead(slots.flash());
}

Status SlicedSaveCore::start(const FlashSlots& slots, const State& state) {
  RUNG_TRY(freeze(state));
  RUNG_TRY(writer_.begin(slots.flash(), frozen_.checkpoint_bytes()));
  storage_ = {};
  under_way_ = true;
  return {};
}

Status SlicedSaveCore::start(const Storage& storage, const State& state) {
  RUNG_TRY(require(storage.write != nullptr, Code::missing, "the storage's write function"));
  RUNG_TRY(freeze(state));
  RUNG_TRY(require(frozen_.checkpoint_bytes() <= storage.size, Code::too_small, "the storage"));
  storage_ = storage;
  under_way_ = true;
  return {};
}

Status SlicedSaveCore::step(std::uint32_t bytes) {
  if (!under_way_) return {};
  const bool to_flash = storage_.write == nullptr;
  Status status = to_flash ? step_in_slot(bytes) : frozen_.write(storage_, bytes);
  if (!status.ok() && to_flash) {
    status = writer_.try_next_slot(status);
    frozen_.rewind();
  }
  under_way_ = status.ok() && !frozen_.written();
  return status;
}

Status SlicedSaveCore::step_in_slot(std::uint32_t bytes) {
  if (!writer_.ready()) return writer_.prepare(bytes);
  RUNG_TRY(frozen_.write(writer_.storage(), bytes));
  return frozen_.written() ? writer_.commit() : Status();
}

}  // namespace rung
