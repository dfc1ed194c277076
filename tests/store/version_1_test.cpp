// What rung 0.1.0 wrote must open in every later release. Never rewrite these files.
#include <fstream>
#include <sstream>

#include "chip.hpp"
#include "drill.hpp"
#include "rung/host/files.hpp"
#include "rung/host/simulation.hpp"
#include "rung/host/stored.hpp"
#include "version_1_cases.hpp"

using namespace rung;
using namespace rung::test;
using namespace rung::test::version_1;

namespace {

Bytes fixture(const std::string& name) {
  const std::string file = host::read_file("tests/formats/" + name, 1);
  return {file.begin(), file.end()};
}

// What that release's teacher gave when it was saved. Empty over a box.
std::vector<float> probabilities_then(const std::string& subject) {
  std::istringstream lines(host::read_file("tests/formats/spaces-1/probabilities.txt", 1));
  std::string word;
  while (lines >> word && word != subject) continue;
  std::vector<float> values;
  for (float value = 0.0F; lines >> value;) values.push_back(value);
  return values;
}

float largest_difference(const Teacher& teacher, const std::vector<float>& expected) {
  std::vector<float> now(expected.size());
  REQUIRE_OK(teacher.probabilities(now));
  float largest = 0.0F;
  for (std::size_t i = 0; i < now.size(); ++i)
    largest = std::max(largest, std::abs(now[i] - expected[i]));
  return largest;
}

template <class Loaded>
void check_learner(Loaded& program, std::uint64_t updates, std::uint32_t weights,
                   std::uint32_t mean) {
  REQUIRE(program.learner.updates() == updates);
  REQUIRE(crc_of(program.learner.weights()) == weights);
  REQUIRE(crc_of(program.learner.policy().normaliser.mean) == mean);
  const Bytes migrated = saved(program);
  REQUIRE_OK(program.init());
  REQUIRE_OK(load_whole(read_only_storage(migrated), program));
  REQUIRE(crc_of(program.learner.weights()) == weights);
  REQUIRE_OK(program.run_until(updates + 3));
  REQUIRE(crc_of(program.learner.weights()) != weights);
}

}  // namespace

TEST_CASE("each teacher of 0.1.0 opens over each kind of space, and goes on", "[version 1]") {
  const std::string name =
      GENERATE("target", "random", "uniform", "round-robin", "manual", "bandit", "learnability",
               "mmacl", "mmacl-paper", "mmacl-online", "space", "space-paper", "alp-gmm", "spdl",
               "plr", "accel", "adr");
  int opened = 0;
  for (const SpaceKind kind : {SpaceKind::discrete, SpaceKind::box, SpaceKind::instances}) {
    const std::string subject = name + "-" + kSpaceNames[static_cast<int>(kind)];
    const std::string path = "spaces-1/" + subject + ".checkpoint";
    if (!std::ifstream("tests/formats/" + path)) continue;
    INFO(subject);
    const TaskSpace space = space_of(kind);
    const ModelShape shape{name == "mmacl" ? Method::mmacl : Method::mmacl_paper, space,
                           Context::losses, 2};
    const std::vector<float> weights = model_weights(shape);
    const Model model{shape, weights};
    static constexpr NamedValue kAccelThen[] = {{"replay_probability", {0.8F}}};
    const Span<const NamedValue> settings =
        name == "accel" ? kAccelThen : tools::drill_settings(name);
    const host::HeapTeacher teacher({name, {settings.begin(), settings.end()}, &model, 20}, space,
                                    space.finite() ? space.task(0) : Task(), 1);
    CHECK(said(load_whole(read_only_storage(fixture(path)), *teacher)) == "ok");
    if (space.finite()) CHECK(largest_difference(*teacher, probabilities_then(subject)) < 1e-4F);
    CHECK(teacher->lessons_issued() == 272);
    CHECK(said(tools::Drill(*teacher).run(100)) == "ok");
    ++opened;
  }
  REQUIRE(opened > 0);
}

TEST_CASE("a model of 0.1.0 teaches exactly as it did", "[version 1]") {
  const host::Stored stored = host::read_stored("tests/formats/model-1.rung");
  host::Stored copy = stored;
  const host::Stored rewritten = host::decode("m", host::encode(copy));
  const Model model = GENERATE(false, true) ? rewritten.model() : stored.model();
  MmAcl<Discrete<4>> teacher;
  MmAclConfig config;
  config.model = &model;
  config.target = 0;
  REQUIRE_OK(teacher.init(config));
  int episodes = 0;
  for (const std::vector<float>& expected :
       {std::vector{0.040156F, 0.262015F, 0.335115F, 0.362714F},
        std::vector{0.098175F, 0.283441F, 0.323420F, 0.294965F},
        std::vector{0.203666F, 0.310248F, 0.276915F, 0.209171F}}) {
    REQUIRE_OK(replay_history(teacher, episodes, episodes + 40));
    episodes += 40;
    REQUIRE(largest_difference(teacher, expected) < 2e-5F);
  }
}

TEST_CASE("a program's learner and trainer of 0.1.0 open and go on", "[version 1]") {
  static Swinging swinging;
  REQUIRE_OK(swinging.init());
  REQUIRE_OK(
      load_whole(read_only_storage(fixture("programs-1/in-an-update.checkpoint")), swinging));
  REQUIRE(swinging.learner.update_due());
  check_learner(swinging, 3, 0xFBF37768, 0xC6EC7375);

  static Remembering remembering;
  REQUIRE_OK(remembering.init());
  REQUIRE_OK(
      load_whole(read_only_storage(fixture("programs-1/recurrent.checkpoint")), remembering));
  check_learner(remembering, 3, 0xA8D6600E, 0xD4F07B5B);
}

TEST_CASE("flash of 0.1.0 survives a power cut at any byte of its migration",
          "[version 1][flash]") {
  Chip chip(std::vector(2 * kSlotSectors, kSectorBytes), kWriteUnitBytes,
            kSlotSectors * kSectorBytes);
  chip.cells = fixture("programs-1/flash.bin");
  chip.ecc = true;
  static Turning program;
  const auto boots = [&](Chip& from) {
    return program.init().ok() && from.slots().load(program.teacher, program.learner).ok() &&
           crc_of(program.learner.weights()) == kWeightsInFlash;
  };
  REQUIRE(boots(chip));
  long cuts = 0;
  for (Status status(Code::missing, ""); !status.ok(); ++cuts) {
    Chip cut = chip;
    cut.power = cuts;
    status = cut.slots().save(Form::small, program.teacher, program.learner);
    REQUIRE(boots(cut));
    REQUIRE(!cut.misused);
    if (status.ok()) REQUIRE(cut.cells[32 + 4] == kFormatVersion);
  }
  REQUIRE(cuts > 1500);
  REQUIRE(boots(chip));
  check_learner(program, 6, kWeightsInFlash, 0xE739795B);
}
