// mmacl under its general model, teaching a scripted climber.
#include <functional>
#include <numeric>

#include "rung/host/simulation.hpp"
#include "rung/teach/mmacl.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// Heights that stand for decoys.
constexpr float kFree = -1.0F;
constexpr float kCoinToss = -2.0F;
constexpr float kImpossible = 100.0F;

// Each task has a height. The climber has a fair chance just at its own, and rises only there.
struct Climb {
  TaskSpace space;
  std::optional<Task> target;
  std::function<float(const Task&)> height;
  Region region{};
  bool reports_success = true;
  float scale = 1.0F;
  float offset = 0.0F;
  float rate = 0.008F;
};

struct Tally {
  double episodes = 0.0;     // A geometric mean, until the climber passes a height of 1.
  double decoy_share = 0.0;  // Over the second half of the climb.
};

Tally run(const Climb& climb, const host::TeacherChoice& choice = {"mmacl"}, int seeds = 12) {
  constexpr int kBudget = 20000;
  Tally tally;
  for (int seed = 1; seed <= seeds; ++seed) {
    const host::HeapTeacher teacher(choice, climb.space, climb.target, seed, climb.region);
    Rng rng(seed);
    float skill = 0.1F;
    int episodes = 0;
    std::array<int, 2> late{};  // Episodes on real tasks, and on decoys.
    for (bool ok = true; skill < 1.0F && episodes < kBudget; ++episodes) {
      const Lesson lesson = teacher->next();
      const float height = climb.height(lesson.task);
      const float chance = height == kCoinToss ? 0.5F : logistic(30.0F * (skill - height));
      const bool success = rng.chance(chance);
      if (height != kCoinToss) skill += climb.rate * chance * (1.0F - chance);
      if (skill > 0.55F) ++late[height < 0.0F || height == kImpossible ? 1 : 0];
      const float paid = climb.offset + (success ? climb.scale : 0.0F);
      ok = teacher->record(lesson, {paid, success && climb.reports_success, 10}).ok() &&
           (episodes % 16 != 15 || teacher->update({}).ok());
      if (!ok) FAIL("a call was refused");
    }
    tally.episodes += std::log(episodes) / seeds;
    tally.decoy_share += static_cast<double>(late[1]) / (late[0] + late[1]) / seeds;
  }
  tally.episodes = std::exp(tally.episodes);
  return tally;
}

// The first two of four dimensions make a task hard.
constexpr Box<4> kCube{{0, 0, 0, 0}, {1, 1, 1, 1}};
float height_in_cube(const Task& task) { return std::max(task.context[0], task.context[1]); }
Climb cube() { return {kCube.space(), Task::at({0.95F, 0.95F, 0.3F, 0.6F}), height_in_cube}; }

Climb steps(const Floats& heights) {
  const auto top = std::find(heights.begin(), heights.end(), 1.0F) - heights.begin();
  return {TaskSpace::discrete(static_cast<int>(heights.size())), Task(static_cast<int>(top)),
          [heights](const Task& task) { return heights[task.index]; }};
}

Floats even_heights(int count) {
  Floats heights(count);
  for (int task = 0; task < count; ++task)
    heights[task] = static_cast<float>(task + 1) / static_cast<float>(count);
  return heights;
}

void require_alike(const Climb& first, const Climb& second) {
  const double ratio = run(first).episodes / run(second).episodes;
  REQUIRE(std::abs(std::log(ratio)) < 0.1);
}

}  // namespace

TEST_CASE("mmacl needs no model in any space, and its model is why it helps", "[mmacl]") {
  Climb climb = cube();
  Floats contexts;
  SECTION("a box") {}
  SECTION("a box and the return alone") { climb.reports_success = false; }
  SECTION("all of a box") { climb.target.reset(); }
  SECTION("a region") {
    static constexpr Box<4> kCorner{{0.8F, 0.8F, 0, 0}, {1, 1, 1, 1}};
    climb.target.reset();
    climb.region = Region::between(kCorner.low, kCorner.high);
  }
  SECTION("instances") {
    Rng rng(5);
    for (int i = 0; i < 4 * 500; ++i) contexts.push_back(i < 4 ? 0.95F : rng.uniform());
    climb = {TaskSpace::instances(contexts, 4), Task(0), height_in_cube};
  }
  SECTION("discrete tasks") { climb = steps(even_heights(12)); }

  const double episodes = run(climb, {"mmacl"}, 6).episodes;
  REQUIRE(run(climb, {"uniform"}, 6).episodes > 2.0 * episodes);
  // With the features' coefficients at 0, every candidate scores alike.
  Floats weights(general_model().weights.begin(), general_model().weights.end());
  std::fill_n(weights.begin(), int{Feature::count} * Cue::count, 0.0F);
  const Model blind{GeneralShape(), weights};
  REQUIRE(run(climb, {"mmacl", {}, &blind}, 6).episodes > 1.3 * episodes);
}

TEST_CASE("mmacl does not care how tasks are numbered", "[mmacl]") {
  Floats heights = even_heights(16);
  const Climb in_order = steps(heights);
  Rng(9).shuffle(Span<float>(heights));
  require_alike(in_order, steps(heights));
}

TEST_CASE("mmacl does not care for the order, direction or unit of dimensions", "[mmacl]") {
  static constexpr Box<4> kOther{{0, 0, -300, 5}, {1, 1, 100, 5.001F}};
  require_alike(cube(),
                {kOther.space(), Task::at({0.6F, 0.7F, -280.0F, 5.00095F}), [](const Task& task) {
                   return std::max((100.0F - task.context[2]) / 400.0F,
                                   (task.context[3] - 5.0F) / 0.001F);
                 }});
}

TEST_CASE("mmacl does not care for the unit or offset of rewards", "[mmacl]") {
  Climb plain = GENERATE(true, false) ? cube() : steps(even_heights(12));
  plain.reports_success = GENERATE(true, false);
  Climb changed = plain;
  std::tie(changed.scale, changed.offset) =
      GENERATE(std::pair(1e-6F, 0.0F), std::pair(1000.0F, -1e6F));
  require_alike(plain, changed);
}

TEST_CASE("mmacl gives decoys a small share", "[mmacl]") {
  const float decoy = GENERATE(kFree, kImpossible, kCoinToss);
  INFO("decoy " << decoy);
  // `uniform` gives them a third. A coin toss takes many episodes to tell from a frontier, and an
  // impossible task looks like a step that is still too high.
  Floats heights = even_heights(16);
  heights.insert(heights.end(), 8, decoy);
  Climb climb = steps(heights);
  climb.rate = 0.003F;
  REQUIRE(run(climb).decoy_share < (decoy == kFree ? 0.05 : 0.22));
}

TEST_CASE("mmacl moves to the target as it comes within reach", "[mmacl]") {
  MmAcl<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init({{/*seed=*/1, /*target=*/3}}));
  const auto practise = [&](const std::array<float, 4>& chances) {
    Rng rng(2);
    for (int episode = 0; episode < 400; ++episode) {
      const Lesson lesson = teacher.next();
      const bool success = rng.chance(chances[lesson.task.index]);
      REQUIRE_OK(teacher.record(lesson, {success ? 1.0F : 0.0F, success, 20}));
    }
    return probabilities(teacher);
  };
  const Floats early = practise({1.0F, 0.3F, 0.0F, 0.0F});
  REQUIRE(early[1] > 0.5F);
  REQUIRE(early[3] < 0.2F);
  REQUIRE(practise({1.0F, 1.0F, 0.5F, 0.5F})[3] > 0.5F);
}

TEST_CASE("mmacl piles no lessons on the edge of a limit that keeps its target out", "[mmacl]") {
  const host::HeapTeacher teacher({"mmacl"}, kCube.space(), cube().target, 1);
  REQUIRE_OK(teacher->confine(kCube.low, std::array{0.5F, 1.0F, 1.0F, 1.0F}));
  for (int episode = 0; episode < 300; ++episode)
    REQUIRE_OK(teacher->record(teacher->next(), {1.0F, true, 10}));
  REQUIRE(share_of(*teacher, [](const Task& task) { return task.context[0] >= 0.5F; }) < 0.01F);
}

TEST_CASE("mmacl's lessons say how likely they were", "[mmacl]") {
  Rng rng(4);
  const Floats contexts = random_floats(2 * 40, rng);
  const TaskSpace space =
      GENERATE(true, false) ? TaskSpace::discrete(40) : TaskSpace::instances(contexts, 2);
  const std::array region{3, 4, 5};
  const host::HeapTeacher teacher({"mmacl"}, space, std::nullopt, 1, Region::of(region));
  for (int episode = 0; episode < 200; ++episode) {
    if (episode == 150) REQUIRE_OK(teacher->allow(4, false));
    const Floats chances = probabilities(*teacher);
    const Lesson lesson = teacher->next();
    REQUIRE(std::abs(lesson.probability - chances[lesson.task.index]) < 1e-5F);
    const bool success = rng.chance(lesson.task.index < 10 ? 0.5F : 0.0F);
    REQUIRE_OK(teacher->record(lesson, {0.0F, success, 10}));
  }
  const Floats chances = probabilities(*teacher);
  for (const int index : {3, 4, 7, 30}) {
    const float share = share_of(*teacher, [&](const Task& task) { return task.index == index; });
    REQUIRE(std::abs(share - chances[index]) < 0.025F);
  }
}

TEST_CASE("mmacl refuses noise that only a model of outcomes takes", "[mmacl]") {
  MmAclConfig config;
  config.exploration = 0.5F;
  REQUIRE_SAYS(MmAcl<Discrete<4>>().init(config),
               "exploration under the general model is not supported");
}

// A stored model's weights mean what the features, cues and controls make of them. If this fails,
// that meaning has changed, and stored models need a migration.
TEST_CASE("weights of the general kind keep their meaning", "[mmacl]") {
  Rng rng(11);
  Floats weights(Scorer::kWeights);
  for (float& weight : weights) weight = rng.uniform(-0.5F, 0.5F);
  const Model model{GeneralShape(), weights};
  const bool in_box = GENERATE(false, true);
  const host::HeapTeacher teacher({"mmacl", {}, &model},
                                  in_box ? kCube.space() : TaskSpace::discrete(4),
                                  in_box ? cube().target : Task(3), 1);
  for (int episode = 0; episode < 100; ++episode) {
    Lesson lesson = teacher->next();
    lesson.task = teacher->space().random_task(rng);
    const float height =
        in_box ? height_in_cube(lesson.task) : 0.3F * static_cast<float>(lesson.task.index);
    const bool success = !rng.chance(height);
    REQUIRE_OK(teacher->record(lesson, {rng.uniform() - height, success, 5 + rng.below(50)}));
  }
  Floats seen = in_box ? Floats(4) : probabilities(*teacher);
  for (int draw = 0; draw < 1000 && in_box; ++draw) {
    const Task task = teacher->preview(rng);
    for (int dim = 0; dim < 4; ++dim) seen[dim] += 1e-3F * task.context[dim];
  }
  const Floats expected = in_box ? Floats{0.5968F, 0.6330F, 0.4253F, 0.5286F}
                                 : Floats{0.1991F, 0.1234F, 0.1206F, 0.5569F};
  for (int i = 0; i < 4; ++i) {
    INFO(seen[i]);
    CHECK(std::abs(seen[i] - expected[i]) < 1e-3F);
  }
}
