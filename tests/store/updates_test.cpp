// What real teachers and learners keep through a firmware update, and through a save in slices.
#include "chip.hpp"
#include "drill.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/host/simulation.hpp"
#include "rung/rung.hpp"
#include "version_1_cases.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr PpoShape kBefore = version_1::kPlain;
constexpr PpoShape kShorter = [] {
  PpoShape shape = kBefore;
  shape.rollout_steps = 16;
  return shape;
}();
constexpr PpoShape kWider = [] {
  PpoShape shape = kBefore;
  shape.hidden = {5};
  return shape;
}();

template <class Taught, class Learning>
void train(Taught& teacher, Learning& learner, std::uint64_t updates) {
  static Trainer<Pendulum> trainer;
  REQUIRE_OK(trainer.init(learner));
  for (const std::uint64_t last = learner.updates() + updates; learner.updates() < last;)
    REQUIRE_OK(trainer.step(teacher));
  for (int step = 0; step < 7; ++step) REQUIRE_OK(trainer.step(teacher));
}

// A chip on which the first firmware has trained and saved.
struct Device {
  Chip chip{{8192, 8192}, 4, 8192};
  Learnability<Discrete<3>> teacher;
  Ppo<Pendulum, kBefore> learner;

  Device() {
    REQUIRE_OK(teacher.init({}));
    REQUIRE_OK(learner.init());
    REQUIRE_OK(tools::Drill(teacher).run(200));
    train(teacher, learner, 2);
    REQUIRE_OK(chip.slots().save(teacher, learner));
  }

  // Boots another firmware, which must keep the learner and go on. Returns the report as text.
  template <class Taught, class Learning>
  std::string boot(Taught& new_teacher, Learning& new_learner) {
    REQUIRE_OK(new_learner.init());
    LoadReport report;
    REQUIRE_OK(chip.slots().load(report, new_teacher, new_learner));
    REQUIRE(checksum_of(new_learner.weights()) == checksum_of(learner.weights()));
    REQUIRE(checksum_of(new_learner.policy().normaliser.variance) ==
            checksum_of(learner.policy().normaliser.variance));
    std::string text;
    for (const FreshPart& part : report.parts())
      text += std::string(part.name) + ": " + said(part.reason) + ". ";
    return text;
  }
};

// A built-in teacher by name, with a model if it takes one.
struct Named {
  Named(const std::string& name, const TaskSpace& space, int target, float model_bias = 0.0F)
      : shape{name == "mmacl" ? Method::mmacl : Method::mmacl_paper, space, Context::losses, 2},
        weights(version_1::model_weights(shape)),
        model{shape, weights},
        teacher(
            choice(name, model_bias), space,
            space.finite() ? space.task(target) : Task::at(target == 0 ? space.low : space.high),
            1) {}

  host::TeacherChoice choice(const std::string& name, float model_bias) {
    weights[0] += model_bias;
    const Span<const NamedValue> settings = tools::drill_settings(name);
    return {name, {settings.begin(), settings.end()}, &model, 20};
  }

  ModelShape shape;
  std::vector<float> weights;
  Model model;
  host::HeapTeacher teacher;
};

}  // namespace

TEST_CASE("an update with one more task keeps what was learned of the others", "[updates]") {
  Device device;
  Learnability<Discrete<4>> teacher;
  static Ppo<Pendulum, kBefore> learner;
  REQUIRE_OK(teacher.init({}));
  REQUIRE(device.boot(teacher, learner).find("learnability: the length of a table has changed") !=
          std::string::npos);
  std::array<float, 3> before{};
  std::array<float, 4> after{};
  REQUIRE_OK(device.teacher.probabilities(before));
  REQUIRE_OK(teacher.probabilities(after));
  REQUIRE(before[0] > 1.5F * before[2]);
  REQUIRE(after[0] / after[2] == Approx(before[0] / before[2]).epsilon(0.05));
  REQUIRE(after[3] > 0.05F);
  train(teacher, learner, 2);
}

TEST_CASE("an update of the learner's buffers or of the teacher keeps the learner", "[updates]") {
  Device device;
  static Ppo<Pendulum, kShorter> shorter;
  static Ppo<Pendulum, version_1::kInterruptible> interruptible;
  static Ppo<Pendulum, kBefore> same_learner;
  Bandit<Discrete<3>> bandit;
  REQUIRE_OK(bandit.init({}));
  REQUIRE(device.boot(device.teacher, shorter) == "rollout: rollout_steps has changed. ");
  REQUIRE(device.boot(device.teacher, interruptible) == "rollout: interruptible has changed. ");
  REQUIRE(device.boot(bandit, same_learner) == "bandit: its stored state is missing. ");
  train(device.teacher, shorter, 2);
  train(device.teacher, interruptible, 2);
  train(bandit, same_learner, 2);
}

TEST_CASE("an update of the networks is refused by name, and changes nothing", "[updates]") {
  Device device;
  static Ppo<Pendulum, kWider> wider;
  REQUIRE_OK(wider.init());
  REQUIRE_OK(device.teacher.init({}));
  const Bytes before = saved(device.teacher, wider);
  LoadReport report;
  REQUIRE_SAYS(device.chip.slots().load(report, device.teacher, wider),
               "learner was made for other types or sizes");
  REQUIRE(said(report.parts()[report.count() - 1].reason).find("hidden") != std::string::npos);
  REQUIRE(same(saved(device.teacher, wider), before));
}

TEST_CASE("every teacher takes an update's tasks, target, limits and model", "[updates]") {
  const TeacherKind& kind = teacher_kinds()[GENERATE(range(0, teacher_kinds().size()))];
  const bool grows = GENERATE(false, true);
  static constexpr float kContexts[] = {0.1F, 0.3F, 0.5F, 0.7F, 0.9F, 1.0F};
  static constexpr Box<2> kNarrow{{0.0F, 0.0F}, {0.5F, 1.0F}};
  static constexpr Box<2> kWide{{-1.0F, 0.0F}, {3.0F, 4.0F}};
  for (const SpaceKind space_kind : {SpaceKind::discrete, SpaceKind::box, SpaceKind::instances}) {
    if (!kind.traits->spaces.has(space_kind)) continue;
    INFO(kind.traits->name << " in space " << static_cast<int>(space_kind) << ", grows " << grows);
    const Named before(kind.traits->name, version_1::space_of(space_kind), 0);
    REQUIRE_OK(tools::Drill(*before.teacher).run(270));

    const int tasks = grows ? 6 : 3;
    TaskSpace space = grows ? kWide.space() : kNarrow.space();
    if (space_kind == SpaceKind::discrete) space = TaskSpace::discrete(tasks);
    if (space_kind == SpaceKind::instances) space = TaskSpace::instances(Span(kContexts, tasks), 1);
    const Named after(kind.traits->name, space, tasks - 1, 0.5F);
    Teacher& teacher = *after.teacher;
    if (space.finite()) REQUIRE_OK(teacher.allow(1, false));
    const Task target = teacher.target();

    REQUIRE_OK(load(read_only_storage(saved(*before.teacher)), teacher));
    REQUIRE((teacher.target().index == target.index && teacher.target().context == target.context));
    tools::Drill drill(teacher);
    for (int episode = 0; episode < 60; ++episode) {
      Rng rng(episode);
      const Task task = teacher.preview(rng);
      REQUIRE((space.contains(task) && !(space.finite() && task.index == 1)));
      REQUIRE_OK(drill.episode());
    }
  }
}

TEST_CASE("every teacher and the learner save in slices while they go on", "[updates]") {
  const TeacherTraits& traits = *teacher_kinds()[GENERATE(range(0, teacher_kinds().size()))].traits;
  INFO(traits.name);
  const Named named(traits.name,
                    version_1::space_of(traits.spaces.box        ? SpaceKind::box
                                        : traits.spaces.discrete ? SpaceKind::discrete
                                                                 : SpaceKind::instances),
                    0);
  Teacher& teacher = *named.teacher;
  tools::Drill drill(teacher);
  REQUIRE_OK(drill.run(270));
  Device device;
  Bytes expected(checkpoint_bytes(Form::small, teacher, device.learner));
  REQUIRE_OK(save(buffer_storage(expected), Form::small, teacher, device.learner));

  Bytes room(sliced_save_bytes(teacher, device.learner));
  Bytes written(expected.size());
  SlicedSaveCore saving(room);
  REQUIRE_OK(saving.begin(buffer_storage(written), teacher, device.learner));
  while (saving.under_way()) {
    REQUIRE_OK(saving.step(100));
    REQUIRE_OK(drill.episode());
    Pendulum::Action action{};
    REQUIRE_OK(device.learner.act({1.0F, 0.0F, 2.0F}, action));
    REQUIRE_OK(device.learner.observe({{1.0F, 0.0F, 2.0F}, -1.0F}));
  }
  REQUIRE(same(written, expected));
}
