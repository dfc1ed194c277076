#include <memory>

#include "rung/rung.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr Box<2> kSquare{{0.0F, 0.0F}, {10.0F, 10.0F}};

// Returns change only where the first dimension is above 7.
void teach_progress(Teacher& teacher, int episodes, float scale) {
  Rng rng(1);
  for (int episode = 0; episode < episodes; ++episode) {
    const Lesson lesson = teacher.next();
    REQUIRE_OK(
        teacher.record(lesson, {lesson.task.context[0] > 7.0F ? scale * rng.uniform() : 0.0F}));
  }
}

bool in_changing_part(const Task& task) { return task.context[0] > 6.5F; }

template <class Value>
void teach_with_critic(Teacher& teacher, int updates, Value value) {
  for (int update = 0; update < updates; ++update) {
    for (int episode = 0; episode < 50; ++episode) REQUIRE_OK(teacher.record(teacher.next(), {}));
    REQUIRE_OK(update_with_critic(teacher, value));
  }
}

SpdlConfig spdl_config() {
  SpdlConfig config;
  config.seed = 0;
  config.target = Task::at({9.0F, 2.0F});
  config.value_threshold = {1.0F};
  return config;
}

}  // namespace

TEST_CASE("alp-gmm goes where the return changes, at any scale of returns", "[alp-gmm]") {
  const auto teacher = std::make_unique<AlpGmm<Box<2>>>();
  REQUIRE_OK(teacher->init({{/*seed=*/0, {}}}, kSquare));
  teach_progress(*teacher, 249, GENERATE(1e-6F, 1.0F, 1e9F));
  REQUIRE(!teacher->work());
  teach_progress(*teacher, 1, 0.0F);
  REQUIRE(share_of(*teacher, in_changing_part) == Approx(0.35).margin(0.03));
  int slices = 0;
  while (teacher->work(1)) ++slices;
  REQUIRE(slices > 20);
  REQUIRE(share_of(*teacher, in_changing_part) > 0.7F);
}

TEST_CASE("alp-gmm does the same over instances, without work()", "[alp-gmm]") {
  Rng rng(2);
  const Floats contexts = random_floats(200, rng, 0.0F, 10.0F);
  const auto teacher = std::make_unique<AlpGmm<Instances<100, 2>>>();
  REQUIRE_OK(teacher->init({{/*seed=*/0, {}}}, {contexts}));
  teach_progress(*teacher, 800, 1.0F);
  REQUIRE(share_of(*teacher, in_changing_part) > 0.7F);
}

TEST_CASE("spdl waits, moves within its trust region, and arrives", "[spdl]") {
  const auto teacher = std::make_unique<Spdl<Box<2>>>();
  REQUIRE_OK(teacher->init(spdl_config(), kSquare));
  const auto all_easy = [](const Task& /*task*/) { return 2.0F; };
  teach_with_critic(*teacher, 4, all_easy);
  REQUIRE((teacher->mean(0) == 5.0F && teacher->sd(0) == Approx(2.5)));
  teach_with_critic(*teacher, 1, all_easy);
  double kl = 0.0;
  for (int dim = 0; dim < 2; ++dim) {
    const double sd = teacher->sd(dim);
    kl +=
        std::log(sd / 2.5) + (6.25 + std::pow(teacher->mean(dim) - 5.0, 2)) / (2.0 * sd * sd) - 0.5;
  }
  REQUIRE((kl > 0.025 && kl <= 0.05001));
  teach_with_critic(*teacher, 150, all_easy);
  REQUIRE(gap(Floats{teacher->mean(0), teacher->mean(1), teacher->sd(0)},
              Floats{9.0F, 2.0F, 0.005F}) < 0.002F);
}

TEST_CASE("spdl first climbs to the threshold, and then stops at its edge", "[spdl]") {
  const auto teacher = std::make_unique<Spdl<Box<2>>>();
  REQUIRE_OK(teacher->init(spdl_config(), kSquare));
  teach_with_critic(*teacher, 150, [](const Task& task) { return 4.0F - task.context[0]; });
  // It overshoots the edge, at 3, by the noise of one update's episodes, and then stays.
  const float stopped = teacher->mean(0);
  REQUIRE((stopped > 2.8F && stopped < 4.0F));
  teach_with_critic(*teacher, 20, [](const Task& task) { return -task.context[0]; });
  REQUIRE(teacher->mean(0) == stopped);
  teach_with_critic(*teacher, 100, [](const Task& task) { return 8.0F - task.context[0]; });
  REQUIRE(teacher->mean(0) == Approx(7.0).margin(0.5));
  REQUIRE(teacher->sd(0) >= 0.2499F);
}

TEST_CASE("adr widens to the edge of what succeeds, once all that a bound has out is back",
          "[adr]") {
  AdrConfig config;
  config.seed = 0;
  config.start = {2.0F, 5.0F};
  Adr<Box<2>> teacher;
  REQUIRE_OK(teacher.init(config, kSquare));
  REQUIRE((teacher.low(0) == 2.0F && teacher.high(1) == 5.0F));

  std::vector<Lesson> pinned;
  while (pinned.size() < 20) {
    const Lesson lesson = teacher.next();
    if (lesson.origin == 1) pinned.push_back(lesson);
    if (lesson.origin != 1) REQUIRE_OK(teacher.abandon(lesson));
  }
  for (const Lesson& lesson : pinned) {
    REQUIRE(teacher.high(0) == 2.0F);
    REQUIRE_OK(teacher.record(lesson, {0.0F, true}));
  }
  REQUIRE(teacher.high(0) == 2.5F);

  for (int episode = 0; episode < 4000; ++episode) {
    const Lesson lesson = teacher.next();
    REQUIRE_OK(teacher.record(lesson, {0.0F, lesson.task.context[0] < 6.2F}));
  }
  REQUIRE(teacher.high(0) == Approx(6.25).margin(0.26));
  REQUIRE((teacher.low(0) == 0.0F && teacher.low(1) == 0.0F && teacher.high(1) == 10.0F));
}

TEST_CASE("spdl narrows to its target in any number of dimensions", "[spdl]") {
  constexpr int kDims = 12;
  Box<kDims> box{};
  box.high.fill(1.0F);
  SpdlConfig config = spdl_config();
  config.target = Task::at(Floats(kDims, 0.7F));
  config.step_kl = 0.5F;
  const auto teacher = std::make_unique<Spdl<Box<kDims>>>();
  REQUIRE_OK(teacher->init(config, box));
  teach_with_critic(*teacher, 80, [](const Task& /*task*/) { return 2.0F; });
  REQUIRE(teacher->sd(kDims - 1) < 0.001F);
  REQUIRE(teacher->mean(kDims - 1) == Approx(0.7).margin(0.002));
}

TEST_CASE("spdl without a threshold stops where the learner begins to fail", "[spdl]") {
  SpdlConfig config;
  config.seed = 0;
  config.target = Task::at({9.0F, 2.0F});
  const auto teacher = std::make_unique<Spdl<Box<2>>>();
  REQUIRE_OK(teacher->init(config, kSquare));
  const float unit = GENERATE(1e-3F, 1e4F);
  for (const float edge : {2.0F, 7.0F}) {
    for (int episode = 1; episode <= 2000; ++episode) {
      const Lesson lesson = teacher->next();
      REQUIRE_OK(teacher->record(lesson, {0.0F, lesson.task.context[0] < edge}));
      if (episode % 20 != 0) continue;
      REQUIRE_OK(update_with_critic(
          *teacher, [&](const Task& task) { return unit * (edge - task.context[0] - 50.0F); }));
    }
    const float solved =
        share_of(*teacher, [&](const Task& task) { return task.context[0] < edge; });
    REQUIRE((solved > 0.12F && solved < 0.5F));
  }
}

TEST_CASE("spdl spreads over a region", "[spdl]") {
  const Floats low{6.0F, 0.0F};
  const Floats high{9.0F, 1.0F};
  SpdlConfig config;
  config.seed = 0;
  config.region = Region::between(low, high);
  config.value_threshold = {1.0F};
  const auto teacher = std::make_unique<Spdl<Box<2>>>();
  REQUIRE_OK(teacher->init(config, kSquare));
  teach_with_critic(*teacher, 50, [](const Task& /*task*/) { return 2.0F; });
  REQUIRE(gap(Floats{teacher->mean(0), teacher->sd(0)}, Floats{7.5F, 0.866F}) < 0.05F);
}

TEST_CASE("adr widens at a high mark of 1", "[adr]") {
  AdrConfig config;
  config.seed = 0;
  config.high_mark = 1.0F;
  Adr<Box<2>> teacher;
  REQUIRE_OK(teacher.init(config, kSquare));
  for (int episode = 0; episode < 1500; ++episode)
    REQUIRE_OK(teacher.record(teacher.next(), {0.0F, true}));
  REQUIRE((teacher.low(0) == 0.0F && teacher.high(1) == 10.0F));
}

TEST_CASE("adr finds an easy start by itself, by success or by return alone", "[adr]") {
  const bool reports = GENERATE(true, false);
  AdrConfig config;
  config.seed = 0;
  Adr<Box<2>> teacher;
  REQUIRE_OK(teacher.init(config, kSquare));
  for (int episode = 0; episode < 3000; ++episode) {
    const Lesson lesson = teacher.next();
    const bool easy = lesson.task.context[0] > 7.0F;
    REQUIRE_OK(teacher.record(lesson, {easy ? -50.0F : -51.0F, easy && reports}));
  }
  REQUIRE(teacher.low(0) == Approx(7.0).margin(0.5));
  REQUIRE((teacher.high(0) == 10.0F && teacher.low(1) == 0.0F));
}
