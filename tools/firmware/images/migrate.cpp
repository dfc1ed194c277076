// Boots from flash that rung 0.1.0 wrote. With RUNG_MIGRATIONS it must load, go on and save again.
// Without, it must refuse both to load and to overwrite.
#include "file_flash.hpp"
#include "version_1_cases.hpp"

namespace {

namespace then = rung::test::version_1;
using rung::Code;
using rung::require;

then::Turning program;

rung::FlashSlots old_slots() {
  const auto erase = [](void* context, std::uint32_t address) {
    std::array<std::uint8_t, then::kSectorBytes> erased{};
    erased.fill(0xFF);
    return program_flash(context, address, erased.data(), erased.size());
  };
  return rung::FlashSlots({nullptr, read_flash, program_flash, erase, then::kSectorBytes,
                           then::kWriteUnitBytes, then::kSlotSectors});
}

}  // namespace

rung::Status run_image() {
  RUNG_TRY(attach_flash());
  RUNG_TRY(program.init());
  const auto load = [] { return old_slots().load(program.teacher, program.learner); };
  const auto save = [] { return old_slots().save(program.teacher, program.learner); };
  if (RUNG_MIGRATIONS == 0) {
    return require(load().code() == Code::needs_migration && save().code() == Code::needs_migration,
                   Code::missing, "the refusal");
  }
  RUNG_TRY(load());
  RUNG_TRY(require(then::crc_of(program.learner.weights()) == then::kWeightsInFlash, Code::changed,
                   "the learner"));
  RUNG_TRY(program.run_until(8));
  RUNG_TRY(save());
  RUNG_TRY(program.init());
  RUNG_TRY(load());
  return require(program.learner.updates() == 8, Code::changed, "the number of updates");
}
