// Checkpoints that a release wrote must load in every later one. Never rewrite these files: when
// a teacher's fields change, add a version and a migration.
#include "drill.hpp"
#include "rung/host/files.hpp"
#include "rung/host/simulation.hpp"
#include "support/numbers.hpp"
#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

TEST_CASE("each teacher's checkpoint of version 1 loads whole, and goes on", "[checkpoint]") {
  const std::string name =
      GENERATE("target", "random", "uniform", "round-robin", "manual", "bandit", "learnability",
               "mmacl", "mmacl-paper", "mmacl-online", "space", "space-paper", "alp-gmm", "spdl",
               "plr", "accel", "adr");
  INFO(name);
  constexpr Box<1> kLine{{0.0F}, {1.0F}};
  const TaskSpace space =
      find_teacher(name)->traits->spaces.discrete ? TaskSpace::discrete(4) : kLine.space();
  const ModelShape shape{name == "mmacl" ? Method::mmacl : Method::mmacl_paper, space,
                         Context::losses, 2};
  const Floats weights(shape.weight_count(), 0.25F);
  const Model model{shape, weights};
  const Span<const NamedValue> settings = tools::drill_settings(name);
  const host::HeapTeacher teacher({name, {settings.begin(), settings.end()}, &model, 20, 32}, space,
                                  Task(), 1);

  const std::string path = "tests/formats/teachers-1/" + name + ".checkpoint";
  const std::string file = host::read_file(path, 1);
  const Bytes bytes(file.begin(), file.end());
  REQUIRE_OK(load(read_only_storage(bytes), *teacher));
  REQUIRE(teacher->lessons_issued() == 270);
  REQUIRE(!teacher->judge().from_return());  // Or the next success would wipe what it has learned.
  REQUIRE_OK(tools::Drill(*teacher).run(300));
}
