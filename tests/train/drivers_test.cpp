// poet and self-play.
#include "rung/host/drivers.hpp"

#include "../../tools/rivals/problems.hpp"
#include "rung/train/poet.hpp"
#include "rung/train/self_play.hpp"
#include "support/lure.hpp"
#include "support/state.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// It counts the steps of all its copies.
struct CountedHallway : rivals::Hallway {
  Step<Observation> step(const Action& action, Rng& rng) {
    ++*all_steps;
    return Hallway::step(action, rng);
  }
  std::uint64_t* all_steps = nullptr;
};

template <class Env>
std::unique_ptr<host::Run> start(const char* name, const Problem& problem, const Env& environment,
                                 const std::vector<NamedValue>& settings = {},
                                 Recorder* recorder = nullptr) {
  const host::Driver* driver = host::find_driver(name);
  host::TeacherChoice choice{name};
  choice.kind = &driver->kind;
  return std::make_unique<host::Run>(driver->wrap(host::simulator(environment), settings), problem,
                                     choice, 1, recorder);
}

void run_until(host::Run& run, std::uint64_t steps) {
  while (run.lifetime().steps() < steps) run.step();
}

// A scripted learner that succeeds below its reach, which grows only near its edge.
class Climber final : public Student {
 public:
  Status step(Teacher& teacher, Listener& listener) override {
    const Lesson lesson = teacher.next();
    const bool success = rng_.chance(chance(lesson.task));
    if (std::abs(reach_ - lesson.task.context[0]) < 0.1F) reach_ += 0.001F;
    ++steps_taken;
    RUNG_TRY(teacher.record(lesson, {0.0F, success, 1}));
    RUNG_TRY(listener.on_episode(lesson, {0.0F, success, 1}));
    Report report;
    return listener.on_update(report);
  }
  Status evaluate(const Task& task, const Trial& /*trial*/, Rng& rng, Evaluation& result) override {
    result = {0.0F, rng.chance(chance(task)) ? 1.0F : 0.0F, 1};
    return {};
  }
  Status check(const Needs& /*needs*/) const override { return {}; }
  void fields(Archive& /*archive*/) override {}
  WarmStart snapshot() const override { return {{}, {&reach_, 1}}; }
  Status warm_start(const WarmStart& from) override {
    reach_ = from.critic[0];
    return {};
  }

 private:
  float chance(const Task& task) const {
    return std::clamp(0.5F + 5.0F * (reach_ - task.context[0]), 0.0F, 1.0F);
  }

  Rng rng_{2};
  float reach_ = 0.1F;
};

}  // namespace

TEST_CASE("every step of every learner counts, and a resumed driver goes on exactly", "[drivers]") {
  const char* name = GENERATE("poet", "self-play");
  CAPTURE(name);
  Problem problem = rivals::Hallway::problem();
  problem.shape.hidden = {4};
  problem.shape.environments = GENERATE(1, 3);
  problem.measure.every_updates = 1000000;
  std::uint64_t all_steps = 0;
  const CountedHallway counted{{}, &all_steps};
  const std::vector<NamedValue> lenient{{"reproduce", {0}}, {"hardest", {0}}};
  const auto settings = std::string(name) == "poet" ? lenient : std::vector<NamedValue>();
  const auto first = start(name, problem, counted, settings);
  run_until(*first, 9000);
  REQUIRE(first->lifetime().steps() == all_steps);

  const auto second = start(name, problem, counted, settings);
  REQUIRE_OK(load_whole(read_only_storage(saved(*first)), *second));
  run_until(*first, 13000);
  run_until(*second, 13000);
  REQUIRE(same(saved(*first), saved(*second)));
}

TEST_CASE("poet's tasks follow its learners out of the easy end, and carry their skill", "[poet]") {
  constexpr Box<1> kLine{{0.0F}, {1.0F}};
  std::array<Climber, 3> climbers;
  const std::array<Student*, 3> learners{climbers.data(), &climbers[1], &climbers[2]};
  PoetConfig config;
  config.seed = 1;
  std::size_t bytes = 0;
  REQUIRE_OK(Poet::measure(config, kLine.space(), bytes));
  const host::HeapMemory memory(bytes);
  Poet poet;
  REQUIRE_OK(poet.init(config, kLine.space(), learners, memory));
  struct : Listener {
  } deaf;
  const host::HeapTeacher unused({"uniform"}, kLine.space(), std::nullopt, 1);
  while (poet.steps() < 12000) host::check(poet.step(*unused, deaf));

  REQUIRE(poet.tasks().pairs() == 3);
  Rng rng(1);
  int successes = 0;
  for (int trial = 0; trial < 20; ++trial) {
    Evaluation result;
    REQUIRE_OK(poet.evaluate(Task::at({0.9F}), {}, rng, result));
    successes += result.success_rate > 0.0F ? 1 : 0;
  }
  REQUIRE(successes >= 15);
}

TEST_CASE("Alice walks farther as Bob learns", "[self-play][long]") {
  host::EventList events;
  Problem problem = rivals::Hallway::problem();
  problem.measure.every_updates = 1000000;
  const auto run = start("self-play", problem, rivals::Hallway(), {{"aim_share", {0}}}, &events);
  const auto mean_room_until = [&](std::uint64_t steps) {
    events.events.clear();
    run_until(*run, steps);
    float rooms = 0.0F;
    for (const Event& event : events.events) rooms += static_cast<float>(event.task.index);
    return rooms / static_cast<float>(count_events(events.events, EventKind::episode));
  };
  REQUIRE(mean_room_until(2000) < 3.0F);
  // Once Bob is perfect nothing pays her, so her longest walks come while he learns.
  float farthest = 0.0F;
  for (std::uint64_t steps = 4000; steps <= 30000; steps += 2000)
    farthest = std::max(farthest, mean_room_until(steps));
  REQUIRE(farthest > 6.0F);
}

TEST_CASE("a driver refuses a learner or an environment that does not suit it", "[drivers]") {
  const auto made = [](const char* name, const std::vector<NamedValue>& settings = {}) {
    return host::find_driver(name)->wrap(Lure::simulator(), settings)(Lure::problem(), 1);
  };
  REQUIRE_THROWS_WITH(
      made("self-play"),
      "self-play: the environment's task_here(), which self-play needs, is missing");
  REQUIRE_THROWS_WITH(made("poet"),
                      "poet: a learner that cannot take over another's weights is not supported");
  REQUIRE_THROWS_WITH(made("poet", {{"pairs", {9}}}), "poet: pairs is out of range");
}
