// A firmware's flash and boot code, for an STM32F405.
#pragma once

#include "rung/store/flash_slots.hpp"

// Your driver. Address 0 is the start of sector 9, at 0x080A0000.
bool read_flash(void* context, std::uint32_t address, void* data, std::uint32_t size);
bool program_flash(void* context, std::uint32_t address, const void* data, std::uint32_t size);
bool erase_sector(void* context, std::uint32_t address);
// Your log.
void log_afresh(const char* part, const char* subject, const char* problem);

inline constexpr std::uint32_t kSectorBytes = 128 * 1024;
inline constexpr std::uint32_t kSlots = 3;

inline rung::FlashSlots slots() {
  rung::Flash flash;
  flash.read = read_flash;
  flash.program = program_flash;
  flash.erase = erase_sector;
  flash.sector_bytes = kSectorBytes;
  flash.write_unit_bytes = 4;
  flash.slot_sectors = 1;
  flash.slot_count = kSlots;
  return rung::FlashSlots(flash);
}

// Call this after init(), and after setting the target and the operator's limits.
template <class Teacher, class Learner>
rung::Status restore(Teacher& teacher, Learner& learner) {
  rung::LoadReport report;
  const rung::Status status = slots().load(report, teacher, learner);
  if (status.code() == rung::Code::missing) return {};  // The first start finds nothing.
  for (const rung::FreshPart& part : report.parts())
    log_afresh(part.name, part.reason.subject(), part.reason.problem());
  return status;
}
