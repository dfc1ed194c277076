// currot, procurl and ladder. The contract's tests cover what they share with every teacher.
#include "rung/host/simulation.hpp"
#include "rung/teach/ladder.hpp"
#include "support/state.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr Box<2> kField{{0.0F, -50.0F}, {10.0F, 50.0F}};

// A learner that succeeds at tasks whose first value is below its reach. The second value changes
// nothing. Only a task near the edge of its reach extends it.
struct Reacher {
  float reach = 2.0F;
  float growth = 0.0F;
  bool reports_success = true;
  Rng rng{3};

  Episode attempt(const Task& task) {
    const float margin = reach - task.context[0];
    const float chance = std::clamp(0.5F + margin, 0.0F, 1.0F);
    if (std::abs(margin) < 0.7F) reach += growth;
    if (!reports_success) return {-5000.0F + 1000.0F * chance, false, 10};
    const bool success = rng.chance(chance);
    return {0.0F, success, 10};
  }

  // In rounds, with that many lessons out at once.
  void train(Teacher& teacher, int rounds, int environments = 1) {
    std::vector<Lesson> lessons(environments);
    for (int round = 0; round < rounds; ++round) {
      for (Lesson& lesson : lessons) lesson = teacher.next();
      for (const Lesson& lesson : lessons)
        host::check(teacher.record(lesson, attempt(lesson.task)));
    }
  }
};

host::HeapTeacher make(const char* name, const std::vector<NamedValue>& settings = {}) {
  return {{name, settings}, kField.space(), Task::at({10.0F, 40.0F}), 1};
}

// At its default, procurl leaves many lessons to the rest of its pool.
host::HeapTeacher make_keen(const char* name) {
  return std::string(name) == "procurl" ? make(name, {{"beta", {8}}}) : make(name);
}

float share_between(const Teacher& teacher, float low, float high, int dim = 0) {
  return share_of(teacher,
                  [&](const Task& task) { return is_within(task.context[dim], low, high); });
}

}  // namespace

TEST_CASE("currot and procurl gather at the edge of what is learned, on the target's side",
          "[currot][procurl]") {
  const char* name = GENERATE("currot", "procurl");
  Reacher learner{5.0F};
  learner.reports_success = GENERATE(true, false);
  const int environments = GENERATE(1, 256);
  CAPTURE(name, learner.reports_success, environments);
  const host::HeapTeacher teacher = make_keen(name);
  learner.train(*teacher, environments == 1 ? 600 : 30, environments);
  CHECK(share_between(*teacher, 4.0F, 6.5F) > 0.65F);
  CHECK(share_between(*teacher, 15.0F, 50.0F, 1) > 0.65F);
}

TEST_CASE("each of the three leads a learner to the target sooner than uniform",
          "[currot][procurl][ladder]") {
  const bool reports_success = GENERATE(true, false);
  const auto episodes_under = [&](const char* name) {
    Reacher learner{1.0F, 0.01F, reports_success};
    const host::HeapTeacher teacher = make_keen(name);
    int episodes = 0;
    for (; learner.reach < 10.0F && episodes < 20000; episodes += 10) learner.train(*teacher, 10);
    return episodes;
  };
  const int uniform = episodes_under("uniform");
  for (const char* name : {"currot", "procurl", "ladder"}) {
    CAPTURE(name, reports_success, uniform);
    CHECK(episodes_under(name) < uniform / 2);
  }
}

TEST_CASE("currot spreads over a region, and follows a new aim a step at a time", "[currot]") {
  const host::HeapTeacher teacher = make("currot");
  REQUIRE_OK(teacher->set_region(Region::between(Floats{8.0F, -50.0F}, Floats{10.0F, 50.0F})));
  Reacher learner{20.0F};
  learner.train(*teacher, 600);
  REQUIRE(share_between(*teacher, 7.99F, 10.0F) > 0.95F);
  REQUIRE(share_between(*teacher, -50.0F, 0.0F, 1) == Approx(0.5F).margin(0.15F));

  REQUIRE_OK(teacher->set_target(Task::at({1.0F, 0.0F})));
  learner.train(*teacher, 20);
  REQUIRE(share_between(*teacher, 0.0F, 6.7F) == 0.0F);  // One step is at most 1.28 here.
  learner.train(*teacher, 300);
  REQUIRE(share_between(*teacher, 0.99F, 1.01F) == 1.0F);
}

TEST_CASE("procurl's probabilities are the softmax of the paper's score", "[procurl]") {
  const Floats lengths{0.0F, 0.5F, 1.0F};
  const host::HeapTeacher teacher(
      {"procurl", {{"relative", {0}}, {"beta", {110}}, {"reach", {1}}, {"update_episodes", {1}}}},
      TaskSpace::instances(lengths, 1), Task(2), 1);
  const Floats values{0.9F, 0.5F, 0.2F};
  Floats expected;
  float total = 0.0F;
  for (int task = 0; task < 3; ++task) {
    give(*teacher, task, {0.0F, false, 1, values[task]});
    const float score =
        values[task] * (1.0F - values[task]) * 0.2F * 0.8F * std::exp(lengths[task] - 1.0F);
    total += expected.emplace_back(std::exp(110.0F * score));
  }
  for (float& probability : expected) probability /= total;
  REQUIRE(gap(probabilities(*teacher), expected) < 1e-4F);
}

TEST_CASE("a climber keeps its kind, goes up and down by one, and from the top to anywhere",
          "[ladder]") {
  LadderConfig config;
  config.grid = true;
  config.levels = 5;
  config.first_levels = 0.0F;
  config.success.source = SuccessSource::environment;
  Ladder<Discrete<5>> teacher;
  REQUIRE_OK(teacher.init(config));
  // Taking a lesson brings in a new climber at the bottom, so the one to follow is the highest.
  const auto highest_level_after = [&](int level, bool success) {
    Lesson lesson = teacher.next();
    while (lesson.task.index != level) {
      REQUIRE_OK(teacher.abandon(lesson));
      lesson = teacher.next();
    }
    REQUIRE_OK(teacher.record(lesson, {0.0F, success, 1}));
    const Floats shares = probabilities(teacher);
    int highest = 4;
    while (shares[highest] == 0.0F) --highest;
    return highest;
  };
  REQUIRE(highest_level_after(0, false) == 0);
  for (int level = 0; level < 4; ++level) REQUIRE(highest_level_after(level, true) == level + 1);
  REQUIRE(highest_level_after(4, false) == 3);

  // Of three kinds, the first is learned to the top, the second to level 2, the third not at all.
  Ladder<Discrete<15>> terrain;
  REQUIRE_OK(terrain.init(config));
  std::vector<Lesson> lessons(3000);
  Floats shares(15);
  for (int round = 0; round < 40; ++round) {
    for (Lesson& lesson : lessons) lesson = terrain.next();
    for (const Lesson& lesson : lessons) {
      host::check(terrain.record(lesson, {0.0F, lesson.task.index <= 7, 1}));
      if (round >= 20) shares[lesson.task.index] += 3.0F / (20.0F * 3000.0F);
    }
  }
  const Floats expected{1 / 15.0F, 2 / 15.0F, 3 / 15.0F, 4 / 15.0F, 5 / 15.0F, 0, 0, 0.5F,
                        0.5F,      0,         1,         0,         0,         0, 0};
  REQUIRE(gap(shares, expected) < 0.02F);
}

TEST_CASE("a grade between demote and promote leaves a climber where it is", "[ladder]") {
  const auto levels_climbed = [](float grade) {
    const host::HeapTeacher teacher(
        {"ladder", {{"grid", {1}}, {"promote", {0.8F}}, {"demote", {0.3F}}}},
        TaskSpace::discrete(200), std::nullopt, 1);
    const Lesson first = teacher->next();
    const int level = first.task.index % 10;
    const Floats before = probabilities(*teacher);
    REQUIRE_OK(teacher->record(first, {0.0F, false, 1, grade}));
    const Floats after = probabilities(*teacher);
    int joined = 0;
    while (after[joined] <= before[joined]) ++joined;
    REQUIRE(level > 0);
    return joined - first.task.index;
  };
  REQUIRE(levels_climbed(0.9F) == 1);
  REQUIRE(levels_climbed(0.5F) == 0);
  REQUIRE(levels_climbed(0.2F) == -1);
}

TEST_CASE("the ladder finds the easy end by itself, whichever it is", "[ladder]") {
  const bool flipped = GENERATE(false, true);
  const host::HeapTeacher teacher({"ladder"}, TaskSpace::discrete(100), Task(flipped ? 0 : 99), 1);
  const auto difficulty = [&](const Task& task) { return flipped ? 99 - task.index : task.index; };
  for (int i = 0; i < 600; ++i) {
    const Lesson lesson = teacher->next();
    REQUIRE_OK(teacher->record(lesson, {0.0F, difficulty(lesson.task) < 40, 1}));
  }
  REQUIRE(share_of(*teacher,
                   [&](const Task& task) { return std::abs(difficulty(task) - 40) <= 11; }) > 0.9F);
  REQUIRE_THROWS_WITH(make("ladder", {{"easy", {11, 0}}}), "ladder: easy is out of range");
  REQUIRE_THROWS(make("ladder", {{"grid", {1}}}));
}

TEST_CASE("what the three have learned survives a wider box and a new target",
          "[currot][procurl][ladder][checkpoint]") {
  const char* name = GENERATE("currot", "procurl", "ladder");
  CAPTURE(name);
  const host::HeapTeacher first = make_keen(name);
  Reacher learner{5.0F};
  learner.train(*first, 600);
  constexpr Box<2> kWider{{-10.0F, -50.0F}, {10.0F, 50.0F}};
  const host::HeapTeacher second({name}, kWider.space(), Task::at({10.0F, -40.0F}), 1);
  REQUIRE_OK(load(read_only_storage(saved(*first)), *second));
  CHECK(share_between(*second, 3.5F, 6.5F) > 0.6F);
  learner.train(*second, 1000);
  CHECK(share_between(*second, -50.0F, 0.0F, 1) > 0.6F);
}
