#include "chip.hpp"
#include "rung/store/sliced_save.hpp"

using namespace rung;
using namespace rung::test;

namespace {

Chip even_chip(std::uint32_t unit = 4, std::uint32_t slots = 2) {
  return {std::vector<std::uint32_t>(3 * slots, 128), unit, 384, slots};
}

// The weights are read in place by a save in slices, and the count is copied.
template <int Size = 40>
struct Generation {
  explicit Generation(float number = 0.0F) : count(number) { weights.fill(number); }
  void fields(Archive& archive) {
    archive.field(flag);  // One byte, so that what follows is not aligned.
    archive.steady_array(weights, revision);
    archive.field(count);
    archive.section("rollout", 1, Keep::in_flight, [&] { archive.field(step); });
  }
  std::array<float, Size> weights{};
  float count;
  float step = 0.0F;
  bool flag = true;
  std::uint32_t revision = 0;
};

// 0 if nothing was ever saved, and -1 for any other failure or a mix of two states.
float stored_in(Chip& chip) {
  Generation loaded;
  const Status status = chip.slots().load(loaded);
  const bool sound = (status.ok() || status.code() == Code::missing) &&
                     loaded.weights == Generation(loaded.count).weights;
  return sound ? loaded.count : -1.0F;
}

Status store(Chip& chip, float number, bool in_slices = false) {
  Generation state(number);
  if (!in_slices) return chip.slots().save(state);
  SlicedSave<32> saving;
  RUNG_TRY(saving.begin(chip.slots(), state));
  while (saving.under_way()) RUNG_TRY(saving.step(100));
  return {};
}

// Raises the version of the checkpoint at this address.
void make_newer(Chip& chip, std::uint32_t address) {
  Envelope envelope;
  REQUIRE_OK(envelope.read(read_only_storage(chip.cells), address));
  envelope.version += 1;
  const auto header = envelope.header();
  std::copy(header.begin(), header.end(), &chip.cells[address]);
}

}  // namespace

TEST_CASE("a power cut at any byte of any save leaves the old state or the new", "[flash]") {
  const std::uint32_t unit = GENERATE(1U, 8U, 32U);
  Chip chip = unit == 8 ? Chip({64, 64, 64, 256, 512}, unit, 384) : even_chip(unit);
  chip.ecc = GENERATE(false, true);
  chip.erases_backwards = GENERATE(false, true);
  const bool in_slices = GENERATE(false, true);
  for (const float next : {1.0F, 2.0F, 3.0F}) {
    long cuts = 0;
    for (;; ++cuts) {
      Chip cut = chip;
      cut.power = cuts;
      if (store(cut, next, in_slices).ok()) break;
      cut.power = Chip::kMains;
      const float found = stored_in(cut);
      REQUIRE((found == next - 1.0F || found == next));
      // A second cut, early in the next save, must not lose it either.
      cut.power = 40;
      REQUIRE(!store(cut, 9.0F, in_slices).ok());
      REQUIRE(stored_in(cut) == found);
      cut.power = Chip::kMains;
      REQUIRE_OK(store(cut, 9.0F, in_slices));
      REQUIRE(stored_in(cut) == 9.0F);
      REQUIRE(!cut.misused);
    }
    REQUIRE(cuts > 450);
    REQUIRE_OK(store(chip, next, in_slices));
    REQUIRE(stored_in(chip) == next);
  }
}

TEST_CASE("write units of up to 512 bytes are written whole", "[flash]") {
  Chip chip({1024, 1024}, GENERATE(2U, 64U, 256U, 512U), 1024);
  for (const float next : {1.0F, 2.0F, 3.0F}) {
    REQUIRE_OK(store(chip, next));
    REQUIRE(stored_in(chip) == next);
  }
  REQUIRE(!chip.misused);
}

TEST_CASE("damage to the newest slot falls back to the older, which a save then spares",
          "[flash]") {
  Chip chip = even_chip();
  REQUIRE_OK(store(chip, 1.0F));
  REQUIRE_OK(store(chip, 2.0F));
  chip.cells[100] ^= 1U;
  REQUIRE(stored_in(chip) == 1.0F);
  chip.power = 300;
  REQUIRE(!store(chip, 3.0F).ok());
  REQUIRE(stored_in(chip) == 1.0F);
}

TEST_CASE("flash that holds something is never taken for a first start", "[flash]") {
  Chip chip = even_chip();
  Generation state;
  REQUIRE_SAYS(chip.slots().load(state), "a checkpoint in the flash is missing");
  REQUIRE_OK(store(chip, 1.0F));
  SECTION("a damaged commit record") {
    chip.cells[384 + 21] ^= 1U;
    REQUIRE(stored_in(chip) == 1.0F);
  }
  SECTION("a damaged checkpoint") {
    chip.cells[384 + 100] ^= 1U;
    REQUIRE_SAYS(chip.slots().load(state), "the checkpoint is corrupt");
  }
  SECTION("a chip that does not answer") {
    const Bytes before = chip.cells;
    chip.unreachable = true;
    REQUIRE_SAYS(chip.slots().load(state), "reading the flash failed");
    REQUIRE_SAYS(store(chip, 2.0F), "reading the flash failed");
    REQUIRE(same(chip.cells, before));
  }
  SECTION("any one read that fails") {
    REQUIRE_OK(store(chip, 2.0F));
    for (long read = 0; chip.failing_read < 0; ++read) {
      chip.failing_read = read;
      REQUIRE(stored_in(chip) == 2.0F);
    }
  }
  SECTION("a newer release's checkpoint or commit record") {
    make_newer(chip, GENERATE(384U, 384U + 32U));
    const Bytes before = chip.cells;
    REQUIRE_SAYS(chip.slots().load(state), "the checkpoint was written by a newer rung");
    REQUIRE_SAYS(store(chip, 2.0F), "the checkpoint was written by a newer rung");
    REQUIRE(same(chip.cells, before));
    REQUIRE_OK(chip.slots().erase());
    REQUIRE(stored_in(chip) == 0.0F);
  }
}

TEST_CASE("saving outlives a worn slot, and stops before it risks the only copy", "[flash]") {
  const bool in_slices = GENERATE(false, true);
  Chip chip = even_chip(4, 3);
  chip.worn_from = GENERATE(0U, 200U);
  chip.worn_to = chip.worn_from + 30;
  for (int next = 1; next <= 7; ++next) {
    REQUIRE_OK(store(chip, static_cast<float>(next), in_slices));
    REQUIRE(stored_in(chip) == static_cast<float>(next));
  }
  chip.worn_from = 0;
  chip.worn_to = 3 * 384;
  REQUIRE_SAYS(store(chip, 8.0F, in_slices), "writing the checkpoint failed");
  REQUIRE(stored_in(chip) == 7.0F);
}

TEST_CASE("a state too large, another shape and a wrong geometry are refused", "[flash]") {
  Chip chip = even_chip();
  REQUIRE_OK(store(chip, 1.0F));
  const Bytes before = chip.cells;
  Generation<200> large;
  REQUIRE_SAYS(chip.slots().save(large), "a slot of the flash is too small");
  Generation<39> other;
  REQUIRE(chip.slots().load(other).code() == Code::wrong_shape);
  chip.unit = 3;
  REQUIRE_SAYS(store(chip, 2.0F), "write_unit_bytes is out of range");
  REQUIRE(same(chip.cells, before));
  Chip uneven({128, 512, 256}, 4, 384);
  REQUIRE_SAYS(store(uneven, 1.0F), "the sum of sector_sizes, for so many slots, is too small");
}

TEST_CASE("a save in slices writes the small form as it was at the start", "[flash]") {
  Generation state(1.0F);
  Bytes expected(checkpoint_bytes(Form::small, state));
  REQUIRE_OK(save(buffer_storage(expected), Form::small, state));
  REQUIRE(expected.size() < checkpoint_bytes(state));

  Bytes room(sliced_save_bytes(state));
  REQUIRE(room.size() == 19);
  Bytes written(expected.size());
  REQUIRE_SAYS(SlicedSaveCore({room.data(), 18}).begin(buffer_storage(written), state),
               "the room of the save in slices is too small");
  SlicedSaveCore saving(room);
  REQUIRE_OK(saving.begin(buffer_storage(written), state));
  REQUIRE(saving.begin(buffer_storage(written), state).code() == Code::wrong_order);
  int slices = 0;
  for (; saving.under_way(); ++slices) {
    state.count += 1.0F;
    REQUIRE_OK(saving.step(1));
  }
  REQUIRE(slices > 3);
  REQUIRE(same(written, expected));
}

TEST_CASE("learning during a save in slices fails it, and the last checkpoint stays", "[flash]") {
  Chip chip = even_chip();
  REQUIRE_OK(store(chip, 1.0F));
  for (int slices = 0;; ++slices) {
    Generation state(2.0F);
    SlicedSave<32> saving;
    REQUIRE_OK(saving.begin(chip.slots(), state));
    for (int i = 0; i < slices; ++i) REQUIRE_OK(saving.step(64));
    if (!saving.under_way()) break;
    state.weights.fill(3.0F);
    ++state.revision;
    Status status;
    while (saving.under_way()) status = saving.step(64);
    REQUIRE_SAYS(status, "a network that was being saved has changed");
    REQUIRE(stored_in(chip) == 1.0F);
  }
  REQUIRE(stored_in(chip) == 2.0F);
}

TEST_CASE("a slot erased ahead spares the next save its erases, unless it was used", "[flash]") {
  Chip chip = even_chip();
  REQUIRE_OK(store(chip, 1.0F));
  SlicedSave<32> saving;
  REQUIRE_OK(saving.erase_ahead(chip.slots()));
  REQUIRE(stored_in(chip) == 1.0F);
  const int saves_between = GENERATE(0, 1, 2);
  for (int i = 0; i < saves_between; ++i) REQUIRE_OK(store(chip, 2.0F));
  chip.erases = 0;
  Generation state(3.0F);
  REQUIRE_OK(saving.begin(chip.slots(), state));
  while (saving.under_way()) REQUIRE_OK(saving.step());
  REQUIRE((chip.erases == 0) == (saves_between == 0));
  REQUIRE(stored_in(chip) == 3.0F);
  REQUIRE(!chip.misused);
}
