// What every teacher must do, in every kind of space that it takes.
#include <deque>

#include "support/pupil.hpp"
#include "support/state.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;
using tools::Drill;

namespace {

bool is_whole(const Teacher& teacher, const Task& task) {
  const TaskSpace& space = teacher.space();
  return space.contains(task) &&
         (!space.finite() || task.context == space.task(task.index).context);
}

// Runs lessons whose results all have the given return, and says whether they stayed in bounds.
bool stays_in_bounds(Teacher& teacher, int episodes, float total_return) {
  Drill drill(teacher);
  for (int episode = 1; episode <= episodes; ++episode) {
    const Lesson lesson = teacher.next();
    Episode result = drill.attempt(lesson);
    result.total_return = episode % 2 == 0 || total_return < 2.0F ? total_return : -total_return;
    if (!is_whole(teacher, lesson.task) || !teacher.record(lesson, result).ok()) return false;
    if (episode % 4 == 0 && !drill.update().ok()) return false;
  }
  return true;
}

Floats next_tasks(Teacher& teacher, int episodes) {
  Drill drill(teacher, 5);
  Floats seen;
  Rng rng(1);
  for (int episode = 0; episode < episodes; episode += 10) {
    REQUIRE_OK(drill.run(10));
    const Task task = teacher.preview(rng);
    seen.insert(seen.end(), {static_cast<float>(task.index), task.context[0], task.context[1]});
    if (teacher.space().finite()) seen.push_back(probabilities(teacher)[1]);
  }
  return seen;
}

}  // namespace

TEST_CASE("tasks stay in bounds under constant and huge returns, and with one task", "[contract]") {
  FOR_EVERY_TEACHER;
  for (const int tasks : {1, 20}) {
    for (const float total_return : {0.0F, 1.0F, kMaxMagnitude}) {
      Pupil pupil(subject, tasks);
      REQUIRE(stays_in_bounds(pupil.teacher(), 600, total_return));
      REQUIRE(!saved(pupil.teacher()).empty());  // Only finite state can be saved.
    }
  }
}

TEST_CASE("results may be late and out of order, but not repeated or made up", "[contract]") {
  FOR_EVERY_TEACHER;
  Pupil pupil(subject);
  Teacher& teacher = pupil.teacher();
  Drill drill(teacher);
  const Lesson forgotten = teacher.next();
  for (int round = 0; round < 20; ++round) {
    std::deque<Lesson> open;
    for (int i = 0; i < 30; ++i) open.push_front(teacher.next());
    REQUIRE_OK(drill.update());
    REQUIRE_OK(teacher.abandon(open[0]));
    for (std::size_t i = 1; i < open.size(); ++i)
      REQUIRE_OK(teacher.record(open[i], drill.attempt(open[i])));
    REQUIRE_OK(drill.update());
    REQUIRE(teacher.record(open[0], {}).code() == Code::repeated);
    REQUIRE(teacher.abandon(open[1]).code() == Code::repeated);
  }
  REQUIRE_OK(teacher.record(forgotten, {}));
  Lesson lesson = teacher.next();
  const Bytes before = saved(teacher);
  REQUIRE_SAYS(teacher.record(forgotten, {}), "the lesson's result was already given");
  REQUIRE_SAYS(teacher.record({}, {}), "the lesson is unknown");
  Lesson moved = lesson;
  moved.task = Task::at({1000.0F});
  moved.task.index = 20;
  REQUIRE_SAYS(teacher.record(moved, {}), "the lesson's task is out of range");
  REQUIRE(same(saved(teacher), before));
  lesson.origin = 1 << 30;
  REQUIRE_OK(teacher.record(lesson, drill.attempt(lesson)));
  REQUIRE_OK(drill.run(20));
}

TEST_CASE("unusable numbers and missing signals are refused, and teaching goes on", "[contract]") {
  FOR_EVERY_TEACHER;
  Pupil pupil(subject);
  Teacher& teacher = pupil.teacher();
  Drill drill(teacher);
  REQUIRE_OK(drill.run(43));
  const Lesson lesson = teacher.next();
  const Bytes before = saved(teacher);
  const Needs needs = teacher.needs();
  for (const float bad : kUnusable) {
    REQUIRE_SAYS(teacher.record(lesson, {bad}), "the episode's return is NaN, infinite or huge");
    auto value = [&](const Task& /*task*/) { return bad; };
    const std::array scores{LessonScore{1, bad, 0.0F}};
    const Span<const LessonScore> none;
    REQUIRE(teacher.update({Losses{0.0F, bad}, none, Critic::of(value), {}}).code() ==
            Code::not_finite);
    REQUIRE(
        teacher.update({Losses(), Span<const LessonScore>(scores), Critic::of(value), {}}).code() ==
        Code::not_finite);
    if (needs.critic)
      REQUIRE_SAYS(update_with_critic(teacher, value),
                   "the critic's value is NaN, infinite or huge");
  }
  if (needs.losses || needs.scores || needs.critic)
    REQUIRE(teacher.update({}).code() == Code::missing);
  REQUIRE(same(saved(teacher), before));
  REQUIRE_OK(teacher.record(lesson, {}));
  REQUIRE_OK(drill.run(20));
}

TEST_CASE("save, load and continue equals an unbroken run", "[contract]") {
  FOR_EVERY_TEACHER;
  Pupil unbroken(subject);
  Drill drill(unbroken.teacher());
  for (const int episodes : {3, 249, 60}) {  // The second stop is in the middle of a mixture fit.
    REQUIRE_OK(drill.run(episodes));
    Pupil resumed(subject, 20, {}, 99);
    Drill resumed_drill(resumed.teacher());
    REQUIRE_OK(load(read_only_storage(saved(unbroken.teacher(), drill)), resumed.teacher(),
                    resumed_drill));
    REQUIRE_OK(resumed_drill.run(episodes == 3 ? 0 : 270));
    REQUIRE_OK(drill.run(episodes == 3 ? 0 : 270));
    REQUIRE(same(saved(resumed.teacher(), resumed_drill), saved(unbroken.teacher(), drill)));
  }
}

TEST_CASE("a checkpoint that was tampered with is refused or harmless", "[contract]") {
  FOR_EVERY_TEACHER;
  Pupil source(subject);
  REQUIRE_OK(Drill(source.teacher()).run(255));
  const Bytes good = saved(source.teacher());
  Rng rng(1);
  for (int attempt = 0; attempt < 40; ++attempt) {
    Bytes bytes = good;
    const int payload = static_cast<int>(bytes.size()) - 24;
    const int near_an_end = rng.below(std::min(payload, 120));
    bytes[20 + (attempt % 2 == 0 ? near_an_end : payload - 1 - near_an_end)] =
        static_cast<std::uint8_t>(rng.bits());
    reseal(bytes);
    Pupil pupil(subject);
    const Bytes before = saved(pupil.teacher());
    const Status status = load(read_only_storage(bytes), pupil.teacher());
    REQUIRE((status.ok() || same(saved(pupil.teacher()), before)));
    REQUIRE(stays_in_bounds(pupil.teacher(), 20, 1.0F));
  }
}

TEST_CASE("the operator's limits hold at once", "[contract]") {
  FOR_EVERY_TEACHER;
  Pupil pupil(subject);
  Teacher& teacher = pupil.teacher();
  Drill drill(teacher);
  REQUIRE_OK(drill.run(402));
  if (teacher.space().finite()) {
    for (int task = 0; task < 20; ++task) REQUIRE_OK(teacher.allow(task, task == 7 || task == 19));
  } else {
    REQUIRE_OK(teacher.confine(std::array{4.0F, 100.0F}, std::array{4.5F, 100.0F}));
  }
  for (int episode = 0; episode < 300; ++episode) {
    const Task task = teacher.next().task;
    REQUIRE((task.index == 7 || task.index == 19 ||
             (!teacher.space().finite() && is_within(task.context[0], 4.0F, 4.5F))));
    REQUIRE_OK(drill.episode());
  }
  if (!teacher.space().finite()) return;
  REQUIRE_OK(teacher.allow(7, false));
  REQUIRE_SAYS(teacher.allow(19, false), "ruling out every task is not supported");
  REQUIRE(probabilities(teacher)[19] == 1.0F);
}

TEST_CASE("draws follow the distribution that is shown, and lessons carry their probability",
          "[contract]") {
  FOR_EVERY_TEACHER;
  if (subject.space == SpaceKind::box) return;
  Pupil pupil(subject, 6);
  Teacher& teacher = pupil.teacher();
  Drill drill(teacher);
  REQUIRE_OK(drill.run(400));
  const bool holds =
      pupil.name == "random" || pupil.name == "bandit" || pupil.name.rfind("mmacl-", 0) == 0;
  Floats surplus(6);
  for (int draw = 0; draw < 3000; ++draw) {
    const Floats shown = probabilities(teacher);
    const Lesson lesson = teacher.next();
    if (draw < 50) REQUIRE(lesson.probability == Approx(shown[lesson.task.index]));
    for (int task = 0; task < 6; ++task)
      surplus[task] += ((task == lesson.task.index ? 1.0F : 0.0F) - shown[task]) / 3000.0F;
    // The next draw must be a new one, so any hold is brought to its end.
    for (int update = 0; update < 4 && holds; ++update) REQUIRE_OK(drill.update());
    REQUIRE_OK(teacher.abandon(lesson));
  }
  REQUIRE(gap(surplus, Floats(6)) < 0.035F);
}

TEST_CASE("every setting changes the lessons, and is refused by name out of range", "[contract]") {
  for (const TeacherKind& kind : teacher_kinds()) {
    SettingEntries entries;
    kind.list_settings(entries);
    const Subject subject{&kind, kind.traits->spaces.box ? SpaceKind::box : SpaceKind::discrete};
    for (const auto& [setting, value] : entries) {
      const std::string name = kind.traits->name + std::string(" ") + setting.name;
      INFO(name);
      REQUIRE_SAYS(Pupil(subject, 20, {{setting.name, {kNan}}}).created,
                   setting.name + std::string(" is out of range"));
      // These matter only beside other settings, and have tests of their own.
      if (setting.kind == SettingKind::list || name.rfind("manual", 0) == 0 ||
          name == "bandit window_scores" || name == "ladder grid" || name == "ladder promote" ||
          name == "ladder demote" || name == "mmacl-paper trajectory_episodes") {
        continue;
      }
      if (std::string_view(setting.name).substr(0, 8) == "success_") continue;
      Numbers other = another_value(setting, value);
      if (name == "spdl release_kl") other = {0.0F};
      if (name == "alp-gmm fewest_components") other = {10.0F};
      if (name == "adr low_mark") other = {0.59F};
      Pupil usual(subject);
      Pupil changed(subject, 20, {{setting.name, other}});
      CHECK(gap(next_tasks(usual.teacher(), 1500), next_tasks(changed.teacher(), 1500)) > 0.0F);
    }
  }
}

TEST_CASE("a million episodes fit the same memory", "[contract][long]") {
  const TeacherKind* kind = &teacher_kinds()[GENERATE(range(0, teacher_kinds().size()))];
  INFO(kind->traits->name);
  Pupil pupil({kind, kind->traits->spaces.discrete ? SpaceKind::discrete : SpaceKind::box}, 5);
  const std::size_t bytes = saved(pupil.teacher()).size();
  REQUIRE_OK(Drill(pupil.teacher()).run(1000000));
  REQUIRE(saved(pupil.teacher()).size() == bytes);
  REQUIRE(stays_in_bounds(pupil.teacher(), 100, 1.0F));
}

TEST_CASE("serials do not wrap at 32 bits", "[contract]") {
  FOR_EVERY_TEACHER;
  Pupil pupil(subject);
  Bytes bytes = saved(pupil.teacher());
  // The count of lessons follows the generator.
  std::fill_n(&bytes[fields_of(bytes, "teacher") + 16], 4, 0xFF);
  reseal(bytes);
  REQUIRE_OK(load(read_only_storage(bytes), pupil.teacher()));
  REQUIRE_OK(pupil.teacher().abandon(pupil.teacher().next()));
  REQUIRE(pupil.teacher().lessons_issued() == 1ULL << 32U);
  REQUIRE(stays_in_bounds(pupil.teacher(), 300, 1.0F));
}

TEST_CASE("a teacher that does not fit its space, or lacks its target or model, says so",
          "[contract]") {
  REQUIRE_SAYS(Pupil({find_teacher("spdl"), SpaceKind::discrete}).created,
               "this teacher over discrete tasks is not supported");
  REQUIRE_SAYS(Pupil({find_teacher("space"), SpaceKind::box}).created,
               "this teacher over a box is not supported");
  REQUIRE_SAYS(Pupil({find_teacher("plr"), SpaceKind::box}, 20, {{"betta", {1.0F}}}).created,
               "betta is unknown");
  Pupil pupil({find_teacher("mmacl-paper"), SpaceKind::discrete});
  const auto create = [&](TeacherRequest request, const char* name = "mmacl-paper") {
    const host::HeapMemory memory(1 << 16);
    Teacher* teacher = nullptr;
    return find_teacher(name)->create(request, memory, teacher);
  };
  TeacherRequest request = pupil.request;
  REQUIRE_SAYS(create(request, "mmacl"), "a model made for another teacher is not supported");
  request.space.tasks = 21;
  REQUIRE_SAYS(create(request), "a model made for another task space is not supported");
  Model endless = *request.model;
  endless.shape = ProgressShape{endless.shape.space(), 2, kLongestModelHold + 1};
  request.model = &endless;
  REQUIRE_SAYS(create(request), "the model's shape is out of range");
  request.model = nullptr;
  REQUIRE_SAYS(create(request), "the teacher's model is missing");
  request.target.reset();
  REQUIRE_SAYS(create(request), "target is missing");
  request.space.tasks = kMaxTasks + 1;
  REQUIRE_SAYS(create(request), "the number of tasks (1 to 1,000,000) is out of range");
}
