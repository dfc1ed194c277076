#include "rung/store/flash_slots.hpp"

#include "rung/store/slot_writer.hpp"

namespace rung {
namespace {

constexpr std::uint32_t kAllAtOnce = UINT32_MAX;

}  // namespace

Status FlashSlots::save_state(const State& state, Form form) const {
  RUNG_TRY(state.check(form));
  detail::SlotWriter writer;
  RUNG_TRY(writer.begin(flash_, state.bytes(form)));
  const auto attempt = [&] {
    while (!writer.ready()) RUNG_TRY(writer.prepare(kAllAtOnce));
    RUNG_TRY(state.write(writer.storage(), form));
    return writer.commit();
  };
  for (Status status = attempt(); !status.ok(); status = attempt())
    RUNG_TRY(writer.try_next_slot(status));
  return {};
}

Status FlashSlots::load_state(const State& state, LoadReport* report) const {
  if (report != nullptr) report->clear();
  RUNG_TRY(flash_.check());
  detail::SlotSearch newest;
  while (!newest.done()) newest.advance(flash_, kAllAtOnce);
  RUNG_TRY(newest.status());
  const detail::FlashSlot slot(flash_, newest.slot());
  return state.load(slot.storage(), {slot.state_offset(), report});
}

Status FlashSlots::erase() const {
  RUNG_TRY(flash_.check());
  bool erased = true;
  for (std::uint32_t index = 0; index < flash_.slot_count; ++index) {
    const detail::FlashSlot slot(flash_, index);
    for (std::uint32_t sector = 0, offset = 0; offset < slot.bytes();
         offset += slot.sector_bytes(sector++)) {
      erased = flash_.erase(flash_.context, slot.address() + offset) && erased;
    }
  }
  return require(erased, Code::io_failed, "erasing the flash");
}

}  // namespace rung
