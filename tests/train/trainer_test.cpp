#include "rung/train/trainer.hpp"

#include <cstdlib>
#include <map>

#include "rung/envs/benchmarks.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/envs/point_mass.hpp"
#include "rung/envs/recall.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/teach/space.hpp"
#include "support/numbers.hpp"
#include "support/state.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// Task i lasts i + 1 steps and pays i on each, so a result shows which task was run.
struct Stairs {
  using Observation = Reals<1>;
  using Action = Choice<2>;

  Observation reset(const Task& task, Rng& /*rng*/) {
    ++resets;
    left = task.index + 1;
    height = static_cast<float>(task.index);
    return {broken_start ? kNan : height};
  }
  Step<Observation> step(const Action& /*action*/, Rng& /*rng*/) {
    --left;
    return {{height}, broken_reward ? kNan : height, left == 0, false, height == 2.0F};
  }
  static Observation start_observation(const Task& task) {
    return {static_cast<float>(task.index)};
  }

  int resets = 0;
  int left = 0;
  float height = 0.0F;
  bool broken_start = false;
  bool broken_reward = false;
};

constexpr PpoShape kStairsShape = [] {
  PpoShape shape;
  shape.hidden = {4};
  shape.environments = 3;
  shape.rollout_steps = 31;
  return shape;
}();

struct Climb final : Listener {
  Climb() {
    REQUIRE_OK(teacher.init({}));
    REQUIRE_OK(learner.init());
    REQUIRE_OK(trainer.init(learner));
  }
  Status on_episode(const Lesson& lesson, const Episode& episode) override {
    const int task = lesson.task.index;
    REQUIRE((episode.steps == task + 1 &&
             episode.total_return == static_cast<float>(task * (task + 1))));
    REQUIRE(episode.success == (task == 2));
    REQUIRE(tasks.emplace(lesson.serial, task).second);
    return {};
  }
  Status on_update(Report& report) override {
    for (const LessonScore& score : *report.scores) REQUIRE(tasks.count(score.serial) == 1);
    return {};
  }

  Space<Discrete<4>> teacher;
  Ppo<Stairs, kStairsShape> learner;
  Trainer<Stairs, 3> trainer;
  std::map<std::uint64_t, int> tasks;
};

template <class Env>
void check_resuming(Problem problem, const char* teacher) {
  INFO(teacher);
  problem.budget = {0, 2600};
  problem.measure.trial.episodes = 2;
  problem.shape.rollout_steps = std::min(problem.shape.rollout_steps, 800);
  const host::Simulator simulator = host::simulator<Env>();
  host::Run unbroken(simulator, problem, {teacher}, 1);
  while (unbroken.lifetime().steps() < 1111) REQUIRE_OK(unbroken.lifetime().step());
  host::Run resumed(simulator, problem, {teacher}, 1);
  REQUIRE_OK(resumed.lifetime().step());
  REQUIRE_OK(load(read_only_storage(saved(unbroken.lifetime())), resumed.lifetime()));
  float extra = 0.0F;
  REQUIRE_OK(resumed.lifetime().score(extra));  // Measuring changes nothing.
  REQUIRE(resumed.finish().final_score == unbroken.finish().final_score);
  REQUIRE(same(saved(resumed.lifetime()), saved(unbroken.lifetime())));
}

}  // namespace

// The sanitizers bring their own.
#ifndef RUNG_SANITIZED
static thread_local long allocations = 0;

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

TEST_CASE("a whole lifetime, with validation and its record, makes no allocation",
          "[train][long]") {
  MetaConfig config;
  config.method = ProgressMethodConfig();
  const host::HeapMetaTrainer untrained(config, four_room_problem().space);
  std::vector<Event> room(8000);
  FixedRecorder recorder(room);
  const long before_setup = allocations;
  host::Run run(host::simulator<FourRoom>(), four_room_problem(),
                {"mmacl-paper", {{"exploration", {0.5F}}}, &untrained.model()}, 1, &recorder,
                {1, 1, 4});
  const long before = allocations;
  const Status status = run.lifetime().run();
  const long after = allocations;
  REQUIRE_OK(status);
  REQUIRE(before > before_setup);
  REQUIRE(after == before);

  std::map<EventKind, int> counts;
  for (const Event& event : recorder.events()) ++counts[event.kind];
  REQUIRE(counts[EventKind::episode] == 5000);
  REQUIRE(counts[EventKind::update] == 1250);
  REQUIRE(counts[EventKind::validation] == 312);
  REQUIRE((room[0].probability == 0.125F || room[0].probability == 0.625F));
}
#endif

TEST_CASE("each reset asks the teacher once, and its task travels with the episode", "[train]") {
  const auto climb = std::make_unique<Climb>();
  while (climb->learner.updates() < 10)
    REQUIRE_OK(climb->trainer.step(climb->teacher, climb.get()));
  std::uint64_t resets = 0;
  for (int i = 0; i < 3; ++i) resets += climb->trainer.environment(i).resets;
  REQUIRE(climb->teacher.next().serial == resets + 1);
  REQUIRE(climb->tasks.size() == climb->trainer.episodes());
  for (int task = 0; task < 4; ++task) {
    float value = 0.0F;
    REQUIRE_OK(climb->learner.value(Stairs::start_observation(task), value));
    REQUIRE(climb->teacher.values()[task] == value);
  }
}

TEST_CASE("an episode with a failed sensor is abandoned, and training goes on", "[train]") {
  const auto climb = std::make_unique<Climb>();
  Stairs& stairs = climb->trainer.environment(1);
  stairs.broken_start = true;
  REQUIRE_SAYS(climb->trainer.step(climb->teacher, climb.get()),
               "an observation is NaN, infinite or huge");
  stairs.broken_start = false;
  stairs.broken_reward = true;
  REQUIRE_SAYS(climb->trainer.step(climb->teacher, climb.get()),
               "the reward is NaN, infinite or huge");
  stairs.broken_reward = false;
  while (climb->learner.updates() < 2) REQUIRE_OK(climb->trainer.step(climb->teacher, climb.get()));
  REQUIRE(all_usable(climb->learner.weights()));
}

TEST_CASE("a resumed lifetime equals an unbroken one in every environment", "[train]") {
  check_resuming<FourRoom>(four_room_problem(), "space-paper");
  check_resuming<CartPole>(cart_pole_problem(), "plr");
  check_resuming<PointMass>(point_mass_problem(), "adr");
  check_resuming<Pendulum>(pendulum_problem(), "target");
  check_resuming<Recall>(recall_problem(), "learnability");
}

TEST_CASE("remembering observations while acting changes no result", "[train]") {
  Problem problem = four_room_problem();
  problem.budget = {40};
  host::Run cached(host::simulator<FourRoom>(), problem, {"uniform"}, 1);
  problem.shape.cached_observations = 0;
  host::Run plain(host::simulator<FourRoom>(), problem, {"uniform"}, 1);
  REQUIRE(cached.finish().steps == plain.finish().steps);
  REQUIRE(gap(cached.student().policy().weights, plain.student().policy().weights) == 0.0F);
}

TEST_CASE("PPO swings the pendulum up", "[train][long]") {
  REQUIRE(host::Run(host::simulator<Pendulum>(), speed_workload_problem(), {"target"}, 1)
              .finish()
              .final_score > -300.0F);
}

TEST_CASE("an LSTM policy recalls a cue that a memoryless one cannot", "[train][long]") {
  Problem problem = recall_problem();
  REQUIRE(host::Run(host::simulator<Recall>(), problem, {"uniform"}, 1).finish().final_score >
          0.95F);
  REQUIRE_THROWS_WITH(
      host::Run(host::simulator<Recall>(), problem, {"space"}, 1),
      "space: the environment's start_observation(), which this teacher needs, is missing");
  problem.shape.lstm_units = 0;
  REQUIRE(host::Run(host::simulator<Recall>(), problem, {"uniform"}, 1).finish().final_score <
          0.7F);
}

TEST_CASE("test instances are measured and never trained on", "[train]") {
  const Floats train{0.3F, 0.5F};
  const Floats unseen{0.4F, 1.9F};
  Problem problem = cart_pole_problem();
  problem.space = TaskSpace::instances(train, 1);
  problem.target.reset();
  problem.test_contexts = unseen;
  problem.budget = {0, 3000};
  host::EventList list;
  const float score =
      host::Run(host::simulator<CartPole>(), problem, {"space"}, 1, &list).finish().final_score;
  for (const Event& event : list.events) {
    if (event.kind == EventKind::episode) REQUIRE(event.task.context[0] == train[event.task.index]);
  }
  problem.test_contexts = train;
  REQUIRE(host::Run(host::simulator<CartPole>(), problem, {"space"}, 1).finish().final_score !=
          score);
}
