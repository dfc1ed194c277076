// What a load keeps when the objects have changed since the save.
#include <string>

#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// A learner and its teacher in small. The members without a value stand for the firmware.
struct Robot {
  struct Row {
    int count = 0;
    float mean = 0.0F;
  };

  std::vector<float> weights, rollout, rates;
  std::vector<Row> rows;
  int window = 5;
  int stages = 3;
  int version = 1;
  int stage = 0;
  float added_in_version_2 = -1.0F;
  int resets = 0;

  explicit Robot(int tasks = 3, int steps = 4, int width = 2)
      : weights(width), rollout(steps), rates(tasks), rows(tasks) {}

  void fields(Archive& archive) {
    archive.section("learner", 1, Keep::essential, [&] {
      archive.array(weights);
      if (!archive.section("rollout", 1, Keep::in_flight, [&] { archive.array(rollout); }))
        ++resets;
    });
    archive.section("rule", version, [&] {
      archive.depends_on("window", window);
      archive.table(Span<float>(rates));
      archive.rows(static_cast<int>(rows.size()), [&](int task) {
        archive.field(rows[task].count, 0, 99);
        archive.field(rows[task].mean);
      });
      archive.field(stage, 0, stages - 1);
      if (archive.version() >= 2) archive.field(added_in_version_2);
    });
  }
};

Robot trained() {
  Robot robot;
  robot.weights = {1, 2};
  robot.rollout = {3, 4, 5, 6};
  robot.rates = {7, 8, 9};
  robot.rows = {{1, 0.1F}, {2, 0.2F}, {3, 0.3F}};
  robot.stage = 2;
  return robot;
}

// The report of loading the trained robot into `robot`, as text.
std::string update(Robot& robot, Form form = Form::full) {
  Robot old = trained();
  Bytes bytes(checkpoint_bytes(form, old));
  REQUIRE_OK(save(buffer_storage(bytes), form, old));
  LoadReport report;
  Robot strict = robot;
  REQUIRE_OK(load(read_only_storage(bytes), report, robot));
  REQUIRE(load_whole(read_only_storage(bytes), strict).ok() == report.whole());
  REQUIRE(robot.weights == old.weights);
  std::string text;
  for (const FreshPart& part : report.parts())
    text += std::string(part.name) + ": " + part.reason.subject() + " " + part.reason.problem();
  return text;
}

enum class Kind : std::uint8_t { first, second, third };

template <bool Newer>
struct Sizes {
  Kind kind = Kind::first;
  int units = 8;
  Numbers bounds;
  float gain = 2.0F;

  template <class Visit>
  void settings(Visit&& visit) {
    if (Newer) visit(Setting{"gain", 0, 9, ""}, gain);
    visit(Setting{"kind", 0, 1, "", "first|second"}, kind);
    visit(Setting{"units", 1, 64, ""}, units);
    visit(Setting{"bounds", -9, 9, ""}, bounds);
  }
  void fields(Archive& archive) { archive.settings("sizes", 1, *this); }
};

}  // namespace

TEST_CASE("the same firmware gets everything back", "[checkpoint]") {
  Robot robot;
  Robot old = trained();
  REQUIRE(update(robot).empty());
  REQUIRE(same(saved(robot), saved(old)));
  REQUIRE(robot.resets == 0);
}

TEST_CASE("a table keeps the rows that both firmwares have", "[checkpoint]") {
  Robot robot(GENERATE(2, 4));
  REQUIRE(update(robot) == "rule: the length of a table has changed");
  REQUIRE(robot.rates ==
          (robot.rates.size() == 2 ? std::vector<float>{7, 8} : std::vector<float>{7, 8, 9, 0}));
  REQUIRE(robot.rows[1].mean == 0.2F);
  REQUIRE(robot.stage == 2);
}

TEST_CASE("a section that lost its meaning starts afresh alone, and says why", "[checkpoint]") {
  Robot shorter(3, 2);
  REQUIRE(update(shorter) == "rollout: its size or layout has changed");
  REQUIRE(shorter.resets == 1);
  REQUIRE(shorter.rollout == std::vector<float>{0, 0});
  REQUIRE(shorter.stage == 2);

  Robot other_window;
  other_window.window = 6;
  REQUIRE(update(other_window) == "rule: window has changed");
  REQUIRE(other_window.window == 6);
  REQUIRE(other_window.rates[0] == 0.0F);

  Robot fewer_stages;
  fewer_stages.stages = 2;
  REQUIRE(update(fewer_stages) == "rule: a stored value is out of range");
  REQUIRE(fewer_stages.rates[0] == 0.0F);

  Robot from_small;
  REQUIRE(update(from_small, Form::small) == "rollout: its stored state is missing");
  REQUIRE(from_small.resets == 1);
}

TEST_CASE("weights that cannot be kept are refused by name, and nothing changes", "[checkpoint]") {
  Robot old = trained();
  Robot wider(3, 4, 3);
  REQUIRE_SAYS(load(read_only_storage(saved(old)), wider),
               "learner was made for other types or sizes");
  REQUIRE(wider.stage == 0);
}

TEST_CASE("an older section is migrated, and a newer one refused", "[checkpoint]") {
  Robot newer;
  newer.version = 2;
  REQUIRE(update(newer).empty());
  REQUIRE(newer.added_in_version_2 == -1.0F);
  Robot older;
  REQUIRE_SAYS(load(read_only_storage(saved(newer)), older), "rule was written by a newer rung");
  REQUIRE(older.weights[0] == 0.0F);
}

TEST_CASE("objects are found in any order, and those of one name in turn", "[checkpoint]") {
  Robot first = trained();
  Robot second;
  Sizes<false> sizes;
  sizes.units = 3;
  const Bytes bytes = saved(first, second, sizes);
  std::swap(first, second);
  sizes.units = 4;
  REQUIRE_OK(load_whole(read_only_storage(bytes), sizes, first, second));
  REQUIRE(same(saved(first, second, sizes), bytes));
  REQUIRE_OK(load_whole(read_only_storage(bytes), sizes));
}

TEST_CASE("settings are stored by name", "[checkpoint]") {
  Sizes<false> old{Kind::second, 5, {-1.0F, 2.5F}};
  Sizes<true> now;
  REQUIRE_OK(load(read_only_storage(saved(old)), now));
  REQUIRE((now.kind == Kind::second && now.units == 5 && now.gain == 2.0F));
  REQUIRE((now.bounds.size() == 2 && now.bounds[1] == 2.5F));
  REQUIRE(load(read_only_storage(saved(now)), old).code() == Code::wrong_version);
}
