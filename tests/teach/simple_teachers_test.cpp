#include "rung/rung.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// One hold, in which `task` alone has this return.
void hold(Teacher& teacher, int task, float value) {
  Rng rng;
  while (teacher.preview(rng).index != task) REQUIRE_OK(teacher.update({}));
  give(teacher, task, {value});
  REQUIRE_OK(teacher.update({}));
}

BanditConfig bandit_config(BanditEstimate estimate) {
  BanditConfig config;
  config.hold_updates = 1;
  config.estimate = estimate;
  config.window_scores = 3;
  return config;
}

}  // namespace

TEST_CASE("target follows the operator's target", "[teach]") {
  TargetOnly<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init({0, 2}));
  REQUIRE(teacher.next().task.index == 2);
  REQUIRE_OK(teacher.set_target(3));
  REQUIRE(teacher.next().task.index == 3);
  REQUIRE_SAYS(teacher.set_target(4), "target is out of range");
}

TEST_CASE("uniform fills a box evenly", "[teach]") {
  Uniform<Box<2>> teacher;
  REQUIRE_OK(teacher.init({}, {{0.0F, -4.0F}, {1.0F, 4.0F}}));
  REQUIRE(share_of(teacher, [](const Task& task) { return task.context[1] > 2.0F; }) ==
          Approx(0.25).margin(0.03));
  REQUIRE(teacher.next().probability == 0.125F);
}

TEST_CASE("random holds each task for four updates, and round robin takes turns", "[teach]") {
  Random<Discrete<1000>> held;
  RoundRobin<Discrete<3>> turns;
  REQUIRE_OK(held.init({}));
  REQUIRE_OK(turns.init({}));
  for (int update = 1; update <= 12; ++update) {
    const int task = held.next().task.index;
    REQUIRE_OK(held.update({}));
    REQUIRE((held.next().task.index == task) == (update % 4 != 0));
    REQUIRE(turns.next().task.index == (update - 1) % 3);
  }
}

TEST_CASE("manual follows a schedule of episodes", "[teach]") {
  ManualConfig config;
  config.stage_tasks = {3, 1, 0};
  Manual<Discrete<4>> teacher;
  REQUIRE(teacher.init(config).code() == Code::missing);
  config.stage_episodes = {5, 8};
  REQUIRE_OK(teacher.init(config));
  for (int episode = 0; episode < 30; ++episode) {
    const Lesson lesson = teacher.next();
    REQUIRE(lesson.task.index == (episode < 5 ? 3 : episode < 13 ? 1 : 0));
    REQUIRE_OK(teacher.record(lesson, {}));
  }
}

TEST_CASE("promotion needs a full window of the environment's own successes, and clears it",
          "[teach]") {
  ManualConfig config;
  config.stage_tasks = {0, 1, 2};
  config.promotion_success_rate = 0.75F;
  config.window_episodes = 4;
  Manual<Discrete<3>> teacher;
  REQUIRE_OK(teacher.init(config));
  for (int episode = 0; episode < 8; ++episode) give(teacher, 0, {1000.0F, false});
  for (int episode = 0; episode < 3; ++episode) {
    REQUIRE(teacher.stage() == 0);
    give(teacher, 0, {-5.0F, true});
  }
  for (int episode = 0; episode < 4; ++episode) {
    REQUIRE(teacher.stage() == 1);
    give(teacher, 1, {0.0F, true});
  }
  REQUIRE(teacher.stage() == 2);
}

TEST_CASE("learnability matches a worked example, whichever task it is", "[teach]") {
  const int task = GENERATE(0, 1, 2);
  Learnability<Discrete<3>> teacher;
  REQUIRE_OK(teacher.init({}));
  REQUIRE(gap(probabilities(teacher), Floats(3, 1.0F / 3.0F)) < 1e-6F);
  give(teacher, task, {0.0F, true});
  give(teacher, (task + 1) % 3, {9.0F, false});
  Floats expected(3, 1.0F / 6.0F);  // 0.1 * 0.9 + 0.03 against 0.03 twice.
  expected[task] = 2.0F / 3.0F;
  REQUIRE(gap(probabilities(teacher), expected) < 1e-6F);
}

TEST_CASE("all-zero weights give a uniform choice", "[teach]") {
  LearnabilityConfig config;
  config.floor = 0.0F;
  Learnability<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init(config));
  REQUIRE(probabilities(teacher) == Floats(4, 0.25F));
}

TEST_CASE("the online bandit prefers the largest change, up or down", "[teach]") {
  const int task = GENERATE(0, 1);
  BanditConfig config = bandit_config(BanditEstimate::online);
  config.temperature = GENERATE(0.0F, 0.1F);
  Bandit<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(config));
  REQUIRE(probabilities(teacher) == Floats(2, 0.5F));
  hold(teacher, task, -2.0F);
  hold(teacher, 1 - task, 1.0F);
  REQUIRE(teacher.progress()[task] == Approx(-0.2));
  const double best = config.temperature == 0.0F ? 1.0 : 1.0 / (1.0 + std::exp(-1.0));
  REQUIRE(probabilities(teacher)[task] == Approx(0.9 * best + 0.05));
}

TEST_CASE("the window bandit takes the slope of its latest scores", "[teach]") {
  Bandit<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(bandit_config(BanditEstimate::window)));
  for (const float score : {100.0F, 1.0F, 2.0F, 7.0F}) hold(teacher, 1, score);
  for (const float score : {50.0F, 50.0F}) hold(teacher, 0, score);
  REQUIRE(gap(teacher.progress(), Floats{0.0F, 3.0F}) < 1e-5F);
  REQUIRE(probabilities(teacher)[1] == Approx(0.95));
}

TEST_CASE("the sampling bandit tries each task, then draws from its latest changes", "[teach]") {
  Bandit<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(bandit_config(BanditEstimate::sampling)));
  for (const float score : {100.0F, 101.0F, 103.0F, 107.0F}) hold(teacher, 0, score);
  REQUIRE(probabilities(teacher)[1] == Approx(0.95));
  std::array<int, 5> drawn{};
  for (int update = 0; update < 300; ++update) {
    REQUIRE_OK(teacher.update({}));
    ++drawn.at(static_cast<int>(teacher.progress()[0]));
  }
  REQUIRE(std::min({drawn[1], drawn[2], drawn[4]}) > 70);
  REQUIRE(drawn[1] + drawn[2] + drawn[4] == 300);
}

TEST_CASE("mmacl-online finds the task that raises the target's return", "[teach]") {
  MmAclOnlineConfig config;
  config.target = 0;
  MmAclOnline<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init(config));
  float level = 0.0F;
  std::array<int, 4> counts{};
  for (int episode = 1; episode <= 4000; ++episode) {
    const Lesson lesson = teacher.next();
    ++counts[lesson.task.index];
    if (lesson.task.index == 2) level += 0.001F;
    REQUIRE_OK(teacher.record(lesson, {lesson.task.index == 0 ? level : 50.0F}));
    if (episode % 4 == 0) REQUIRE_OK(teacher.update({}));
  }
  REQUIRE(counts[2] > 2400);
  REQUIRE(counts[0] >= 800);
}

TEST_CASE("manual is not promoted by the episodes that end first", "[teach]") {
  ManualConfig config;
  config.stage_tasks = {0, 1};
  config.promotion_success_rate = 0.8F;
  Manual<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(config));
  const auto run_wave = [&](int successes) {
    std::vector<Lesson> lessons(256);
    REQUIRE_OK(teacher.next_all(lessons));
    for (int i = 0; i < 256; ++i) REQUIRE_OK(teacher.record(lessons[i], {0.0F, i < successes}));
  };
  run_wave(200);
  REQUIRE(teacher.stage() == 0);
  run_wave(210);
  REQUIRE(teacher.stage() == 1);
}

TEST_CASE("manual is not held up for long by a lesson that never comes back", "[teach]") {
  ManualConfig config;
  config.stage_tasks = {0, 1};
  config.promotion_success_rate = 0.8F;
  Manual<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(config));
  static_cast<void>(teacher.next());
  for (int episode = 0; episode < 40; ++episode)
    REQUIRE_OK(teacher.record(teacher.next(), {0.0F, true}));
  REQUIRE(teacher.stage() == 1);
}

TEST_CASE("manual leaves stages by steps or return, goes back, and rehearses", "[teach]") {
  ManualConfig config;
  config.stage_tasks = {3, 2, 1, 0};
  config.first_stage = 1;
  config.stage_steps = {50, 50};
  config.stage_returns = {9.0F, 9.0F, -2.0F};
  config.window_episodes = 2;
  config.demotion_success_rate = 0.5F;
  config.earlier_share = 0.3F;
  Manual<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init(config));
  const auto stage_after = [&](int task, const Episode& episode) {
    give(teacher, task, episode);
    return teacher.stage();
  };
  REQUIRE(stage_after(2, {0.0F, true, 49}) == 1);
  REQUIRE(stage_after(2, {0.0F, true, 1}) == 2);
  REQUIRE(gap(probabilities(teacher), Floats{0.0F, 0.7F, 0.15F, 0.15F}) < 1e-6F);
  REQUIRE(stage_after(1, {-4.0F, true}) == 2);
  REQUIRE(stage_after(3, {99.0F, true}) == 2);  // A rehearsal is not judged.
  REQUIRE(stage_after(1, {-1.0F, true}) == 2);
  REQUIRE(stage_after(1, {-3.0F, true}) == 3);
  REQUIRE(stage_after(0, {0.0F, false}) == 3);
  REQUIRE(stage_after(0, {0.0F, false}) == 2);
}

TEST_CASE("with return alone, manual waits until the return stops rising", "[teach]") {
  ManualConfig config;
  config.stage_tasks = {0, 1};
  config.promotion_success_rate = 0.8F;
  Manual<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(config));
  for (int episode = 0; episode < 230; ++episode) {
    if (episode <= 200) REQUIRE(teacher.stage() == 0);
    give(teacher, 0, {static_cast<float>(std::min(episode, 200)) - 1000.0F});
  }
  REQUIRE(teacher.stage() == 1);
}

TEST_CASE("the window bandit tries every task before it trusts a slope", "[teach]") {
  Bandit<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(bandit_config(BanditEstimate::window)));
  for (const float score : {0.0F, 1000.0F}) hold(teacher, 0, score);
  REQUIRE(probabilities(teacher)[1] == Approx(0.95));
}

TEST_CASE("space-paper can rank as its released code does", "[space]") {
  SpacePaperConfig config;
  config.ranking = SpaceRanking::released;
  SpacePaper<Discrete<3>> teacher;
  REQUIRE_OK(teacher.init(config));
  const auto set_after = [&](int steps, const Floats& values) {
    REQUIRE_OK(teacher.record(teacher.next(), {0.0F, false, steps}));
    REQUIRE_OK(update_with_values(teacher, values));
    return std::vector<int>(teacher.current_set().begin(), teacher.current_set().end());
  };
  REQUIRE(set_after(100, {5.0F, 5.0F, 4.9F}) == std::vector{2});
  REQUIRE(set_after(100, {6.0F, 4.0F, 5.0F}) == std::vector{1, 2});
  REQUIRE(set_after(199, {1.0F, 9.0F, 8.0F}) == std::vector{1, 2});
  REQUIRE(set_after(1, {1.0F, 9.0F, 8.0F}) == std::vector{0, 2});
}
