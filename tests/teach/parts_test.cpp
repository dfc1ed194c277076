// The parts that all teachers share, seen through the teachers.
#include <memory>
#include <set>

#include "rung/rung.hpp"
#include "support/pupil.hpp"
#include "support/state.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;
using tools::Drill;

static_assert(!std::is_assignable_v<std::optional<Task>&, float>);

TEST_CASE("a million tasks are drawn fairly, the last ones too", "[parts]") {
  const auto teacher = std::make_unique<Learnability<Discrete<kMaxTasks>>>();
  REQUIRE_OK(teacher->init({{/*seed=*/0, {}}}));
  constexpr int kDraws = 100000;
  std::array<int, 100> counts{};
  for (int draw = 0; draw < kDraws; ++draw) ++counts[teacher->next().task.index / 10000];
  REQUIRE(*std::min_element(counts.begin(), counts.end()) > 850);
  REQUIRE(*std::max_element(counts.begin(), counts.end()) < 1150);
  REQUIRE(teacher->next().probability == Approx(1e-6).epsilon(1e-4));
  REQUIRE(probabilities(*teacher).back() == Approx(1e-6).epsilon(1e-4));
}

// A teacher that took O(N) for each call would need many minutes here.
TEST_CASE("all but one of 200,000 tasks can be ruled out", "[parts][long]") {
  FOR_EVERY_TEACHER;
  if (subject.space != SpaceKind::discrete || (subject.kind->takes_model && subject.own_model))
    return;
  constexpr int kTasks = 200000;
  Pupil pupil(subject, kTasks);
  Teacher& teacher = pupil.teacher();
  REQUIRE_OK(Drill(teacher).run(4));
  int accepted = 0;
  for (int task = 0; task < kTasks; ++task) accepted += teacher.allow(task, false).ok() ? 1 : 0;
  REQUIRE(accepted == kTasks - 1);
  REQUIRE(teacher.next().task.index == kTasks - 1);
}

TEST_CASE("a sum tree reaches tasks that lie between two points of a float", "[parts]") {
  const host::HeapMemory memory(1 << 16);
  Arena arena(memory);
  const TaskSet counted(arena, 1024);
  const SumTree tree(arena, 1024, counted);
  for (int task = 0; task < 1024; ++task) counted.set(task, task != 2);
  tree.set_all([](int task) { return task < 4 ? 1e-9F : 1.0F; });
  tree.set(1, kNan);
  Rng rng(1);
  std::set<int> found;
  for (int draw = 0; draw < 100; ++draw) found.insert(tree.find(0.0F, rng));
  REQUIRE(found == std::set{0, 3});
  REQUIRE(tree.find(1.0F, rng) == 1023);
  REQUIRE(tree.total() == 1020.0F);
}

TEST_CASE("a set of tasks agrees with a plain one", "[parts]") {
  const int tasks = GENERATE(1, 32, 33, 300);
  const host::HeapMemory memory(4096);
  Arena arena(memory);
  const TaskSet set(arena, tasks);
  std::set<int> plain;
  Rng rng(1);
  for (int change = 0; change < 600; ++change) {
    const int task = rng.below(tasks);
    const bool member = rng.chance(0.6F);
    set.set(task, member);
    member ? static_cast<void>(plain.insert(task)) : static_cast<void>(plain.erase(task));
  }
  REQUIRE(set.size() == static_cast<int>(plain.size()));
  int rank = 0;
  for (const int task : plain) {
    REQUIRE((set.at(rank) == task && set.rank_of(task) == rank));
    ++rank;
  }
}

TEST_CASE("a result counts however many lessons have overtaken it", "[parts]") {
  Learnability<Discrete<1>> teacher;
  REQUIRE_OK(teacher.init({}));
  const Lesson slow = teacher.next();
  const Lesson quick = teacher.next();
  REQUIRE_OK(teacher.record(quick, {}));
  for (int episode = 0; episode < 5000; ++episode) REQUIRE(teacher.record(teacher.next(), {}).ok());
  REQUIRE_OK(teacher.record(slow, {0.0F, true}));
  REQUIRE(teacher.success_rates()[0] == Approx(0.1));
  REQUIRE(teacher.record(quick, {}).code() == Code::repeated);
}

TEST_CASE("success is a threshold, a grade, the flag, or until then the scaled return", "[parts]") {
  SuccessJudge judge;
  const auto success = [&](const Episode& episode) { return judge.judge(episode, 1.0F).success; };
  const float unit = GENERATE(1e-4F, 1e6F);
  judge.start({});
  REQUIRE(success({-7.0F * unit}) == 0.0F);
  REQUIRE(success({-3.0F * unit}) == 1.0F);
  REQUIRE(success({-4.0F * unit}) == Approx(0.75).margin(0.001));
  REQUIRE(success({-1e5F * unit}) == 0.0F);
  REQUIRE(success({-7.0F * unit}) == Approx(0.5).margin(0.01));  // A freak only doubles the range.
  REQUIRE(judge.judge({-7.0F * unit, true}, 1.0F).first_reported);
  REQUIRE(success({0.0F, false}) == 0.0F);
  REQUIRE(success({0.0F, true, 1, 0.3F}) == 0.3F);

  judge.start({SuccessSource::automatic, -2.0F});
  REQUIRE((success({-2.0F, false}) == 1.0F && success({-2.5F, true}) == 0.0F));
  judge.start({SuccessSource::environment});
  REQUIRE((success({0.0F}) == 0.0F && success({9.0F}) == 0.0F));
  judge.start({SuccessSource::scaled_return});
  REQUIRE((success({0.0F, true}) == 0.0F && success({9.0F, false}) == 1.0F));
}

TEST_CASE("two teachers without a seed draw apart, and each repeats itself", "[parts]") {
  Uniform<Box<1>> first;
  Uniform<Box<1>> second;
  REQUIRE_OK(first.init({}, {{0.0F}, {1.0F}}));
  REQUIRE_OK(second.init({}, {{0.0F}, {1.0F}}));
  const float drawn = first.next().task.context[0];
  REQUIRE(second.next().task.context[0] != drawn);
  REQUIRE_OK(first.init({}, {{0.0F}, {1.0F}}));
  REQUIRE(first.next().task.context[0] == drawn);
}

TEST_CASE("a target that the space does not hold is refused, and an instance is found", "[aim]") {
  TeacherConfig config;
  config.target = 2;
  TargetOnly<Box<1>> in_box;
  REQUIRE_SAYS(in_box.init(config, {{0.0F}, {5.0F}}),
               "an index as the target in a box is not supported");
  config.target = Task::at({1.0F, 2.0F});
  REQUIRE_SAYS(in_box.init(config, {{0.0F}, {5.0F}}), "the target's context has the wrong size");

  const Floats contexts{5.0F, 9.0F, 7.0F};
  config.target = Task::at({7.0F});
  TargetOnly<Instances<3, 1>> among;
  REQUIRE_OK(among.init(config, {contexts}));
  REQUIRE(among.next().task.index == 2);
  REQUIRE_SAYS(among.set_target(Task::at({8.0F})),
               "an instance with the target's context is missing");
}

TEST_CASE("a region is bounds or a list, within the operator's limits", "[aim]") {
  const Floats contexts{5.0F, 9.0F, 7.0F, 1.0F};
  const Floats low{4.0F};
  const Floats high{8.0F};
  TeacherConfig config;
  config.region = Region::between(low, high);
  TargetOnly<Instances<4, 1>> among;
  REQUIRE_OK(among.init(config, {contexts}));
  REQUIRE(probabilities(among) == Floats{0.5F, 0.0F, 0.5F, 0.0F});
  REQUIRE((among.aim().kind() == AimKind::region && among.aim().bounds(0) == Interval{5.0F, 7.0F}));
  REQUIRE_OK(among.allow(0, false));
  REQUIRE(probabilities(among)[2] == 1.0F);
  REQUIRE_OK(among.set_region(Region::of(std::array{3})));
  REQUIRE((among.has_target() && among.target().index == 3));
  REQUIRE_SAYS(among.set_region(Region::between(low, low)),
               "an instance inside the region is missing");
  REQUIRE_SAYS(among.set_region(Region::of(std::array{4})), "a region's task is out of range");
  REQUIRE_SAYS(among.set_region({}), "target is missing");

  TargetOnly<Box<1>> in_box;
  REQUIRE_OK(in_box.init(config, {{0.0F}, {10.0F}}));
  REQUIRE_OK(in_box.confine(std::array{0.0F}, std::array{6.0F}));
  REQUIRE(share_of(in_box, [](const Task& task) { return task.context[0] < 5.0F; }) ==
          Approx(0.5).margin(0.03));
  REQUIRE(share_of(in_box, [&](const Task& task) { return in_box.aim().contains(task); }) == 1.0F);
}

TEST_CASE("repeating the aim or the limits changes nothing", "[aim]") {
  FOR_EVERY_TEACHER;
  Pupil plain(subject);
  Pupil nagged(subject);
  Drill plain_drill(plain.teacher());
  Drill nagged_drill(nagged.teacher());
  for (int episode = 0; episode < 100; ++episode) {
    Teacher& teacher = nagged.teacher();
    REQUIRE_OK(teacher.set_target(*nagged.request.target));
    REQUIRE_OK(teacher.space().finite() ? teacher.allow(3, true)
                                        : teacher.confine(kBox.low, kBox.high));
    REQUIRE_OK(plain_drill.episode());
    REQUIRE_OK(nagged_drill.episode());
  }
  REQUIRE(same(saved(plain.teacher()), saved(nagged.teacher())));
}

TEST_CASE("lessons do not pile up on the edge of half a box", "[aim]") {
  FOR_EVERY_TEACHER;
  if (subject.space != SpaceKind::box) return;
  Pupil pupil(subject);
  Teacher& teacher = pupil.teacher();
  REQUIRE_OK(teacher.set_target(Task::at({4.0F, 100.5F})));
  REQUIRE_OK(Drill(teacher).run(600));
  REQUIRE_OK(teacher.confine(std::array{1.0F, 100.0F}, kBox.high));
  int on_edge = 0;
  for (int episode = 0; episode < 200; ++episode) {
    Rng rng(episode);
    on_edge += teacher.preview(rng).context[0] == 1.0F ? 1 : 0;
  }
  // adr pins lessons to its bounds by design.
  REQUIRE(on_edge < (pupil.name == "adr" ? 201 : 20));
}

TEST_CASE("a teacher takes fewer instances than its most, and refuses more", "[parts]") {
  Rng rng(1);
  const Floats contexts = random_floats(42, rng);
  Pupil pupil({find_teacher("mmacl"), SpaceKind::instances}, 16);
  MmAclConfig config;
  config.model = pupil.request.model;
  config.target = pupil.request.target;
  MmAcl<Instances<20, 2>> teacher;
  REQUIRE_OK(teacher.init(config, {pupil.request.space.contexts}));
  REQUIRE_SAYS(teacher.init(config, {contexts}), "the teacher's room for instances is too small");
}

TEST_CASE("statistics count each task and each part of each dimension", "[statistics]") {
  const Floats contexts{0.0F, 10.0F, 4.0F, 30.0F, 1.0F, 30.0F};
  Statistics<Instances<3, 2>, 2> statistics;
  REQUIRE_OK(statistics.init({contexts}));
  REQUIRE_OK(statistics.add(0, {2.0F, true, 10}));
  REQUIRE_OK(statistics.add(2, {4.0F, false, 30}));
  REQUIRE_OK(statistics.add(2, {8.0F, true, 50, 0.5F}));
  REQUIRE_SAYS(statistics.add(3, {}), "the task is out of range");
  const auto numbers = [](const Tally& tally) {
    return Floats{to_float(tally.episodes), tally.success, tally.total_return, tally.steps};
  };
  const Bytes bytes = saved(statistics);
  statistics.clear();
  REQUIRE(statistics.overall().episodes + statistics.bins(1)[1].episodes == 0);
  REQUIRE_OK(load_whole(read_only_storage(bytes), statistics));
  REQUIRE(numbers(statistics.task(2)) == Floats{2.0F, 0.25F, 6.0F, 40.0F});
  REQUIRE(numbers(statistics.bins(0)[0]) == numbers(statistics.overall()));
  REQUIRE(numbers(statistics.bins(1)[0]) == Floats{1.0F, 1.0F, 2.0F, 10.0F});
}

// ---- What a load keeps after the program has changed.

TEST_CASE("with more or fewer tasks, every teacher keeps its rule's state", "[update]") {
  FOR_EVERY_TEACHER;
  if (subject.space == SpaceKind::box || (subject.kind->takes_model && subject.own_model)) return;
  Pupil before(subject, 20);
  REQUIRE_OK(before.teacher().set_target(3));
  REQUIRE_OK(Drill(before.teacher()).run(600));
  Floats then = probabilities(before.teacher());
  for (const int tasks : {21, 19}) {
    Pupil after(subject, tasks);
    REQUIRE_OK(after.teacher().set_target(3));
    LoadReport report;
    REQUIRE_OK(load(read_only_storage(saved(before.teacher())), report, after.teacher()));
    for (const FreshPart& part : report.parts())
      REQUIRE((part.partly || std::string(part.name) != after.name));
    const Floats now = probabilities(after.teacher());
    // These place tasks by their number or extent, which have changed.
    const bool rescaled = after.name == "mmacl" || after.name == "alp-gmm";
    if (!rescaled && (tasks > 20 || then[19] < 0.06F))
      CHECK(gap(Floats(now.begin(), now.begin() + 19), Floats(then.begin(), then.begin() + 19)) <
            0.06F);
    REQUIRE_OK(Drill(after.teacher()).run(100));
  }
}

TEST_CASE("a load restores an operator's changes, unless the program asks for others", "[update]") {
  TargetOnly<Discrete<5>> teacher;
  const auto boot = [&](int target, int ruled_out) {
    REQUIRE_OK(teacher.init({1, target}));
    if (ruled_out >= 0) REQUIRE_OK(teacher.allow(ruled_out, false));
  };
  boot(0, 4);
  REQUIRE_OK(teacher.abandon(teacher.next()));
  REQUIRE_OK(teacher.set_target(1));
  REQUIRE_OK(teacher.allow(3, false));
  const Bytes bytes = saved(teacher);
  const auto after_load = [&] {
    REQUIRE_OK(load(read_only_storage(bytes), teacher));
    std::string state = "aims at " + std::to_string(teacher.next().task.index) + ", without";
    for (int task = 0; task < 5; ++task)
      state += teacher.allowed(task) ? "" : " " + std::to_string(task);
    return state;
  };
  boot(0, 4);
  REQUIRE(after_load() == "aims at 1, without 3 4");
  boot(2, 0);
  REQUIRE(after_load() == "aims at 2, without 0");
  boot(0, -1);  // Saying nothing lifts no limit.
  REQUIRE(after_load() == "aims at 1, without 3 4");
  boot(0, -1);
  REQUIRE_OK(teacher.allow(4, true));
  REQUIRE(after_load() == "aims at 1, without");
}

TEST_CASE("in another box, what was learned keeps its place", "[update]") {
  FOR_EVERY_TEACHER;
  const std::string name = subject.kind->traits->name;
  if (subject.space != SpaceKind::box || (subject.kind->takes_model && subject.own_model)) return;
  const float high = GENERATE(21.0F, 3.0F);
  Pupil before(subject);
  REQUIRE_OK(before.teacher().set_target(Task::at({-2.0F, 100.5F})));
  REQUIRE_OK(Drill(before.teacher()).run(900));
  const Box<2> other{kBox.low, {high, 101.0F}};
  TeacherRequest request = before.request;
  request.space = other.space();
  request.target = Task::at({-2.0F, 100.5F});
  std::size_t bytes = 0;
  REQUIRE_OK(subject.kind->measure(request, bytes));
  const host::HeapMemory memory(bytes);
  Teacher* after = nullptr;
  REQUIRE_OK(subject.kind->create(request, memory, after));
  REQUIRE_OK(load(read_only_storage(saved(before.teacher())), *after));
  REQUIRE(after->limits().bounds(0) == Interval{-3.0F, high});
  if (name == "adr" || name == "spdl" || name == "plr" || name == "accel") {
    const auto low_side = [](const Task& task) { return task.context[0] < 0.0F; };
    CHECK(share_of(*after, low_side) == Approx(share_of(before.teacher(), low_side)).margin(0.15));
  }
  REQUIRE_OK(Drill(*after).run(300));
}

TEST_CASE("manual finds its stage in an edited list, and other instances start afresh",
          "[update]") {
  ManualConfig config;
  config.stage_tasks = {0, 1, 2};
  config.stage_episodes = {1, 1};
  Manual<Discrete<3>> manual;
  REQUIRE_OK(manual.init(config));
  for (int episode = 0; episode < 2; ++episode) REQUIRE_OK(manual.record(manual.next(), {}));
  const Bytes stages = saved(manual);
  config.stage_tasks = {1, 2};
  REQUIRE_OK(manual.init(config));
  REQUIRE_OK(load(read_only_storage(stages), manual));
  REQUIRE((manual.stage() == 1 && manual.next().task.index == 2));

  Floats contexts{1.0F, 2.0F};
  Learnability<Instances<2, 1>> teacher;
  REQUIRE_OK(teacher.init({}, {contexts}));
  give(teacher, 0, {0.0F, true});
  const Bytes rates = saved(teacher);
  std::swap(contexts[0], contexts[1]);
  REQUIRE_OK(teacher.init({}, {contexts}));
  REQUIRE_OK(load(read_only_storage(rates), teacher));
  REQUIRE(teacher.success_rates()[0] == 0.0F);
}
