#include "rung/teach/space.hpp"

#include "rung/teach/space_paper.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

TEST_CASE("space-paper follows a trace worked out by hand", "[space]") {
  const int shift = GENERATE(0, 1, 3);
  SpacePaper<Discrete<4>> teacher;
  REQUIRE_OK(teacher.init({}));
  REQUIRE(teacher.current_set().size() == 1);
  // The same trace with the instances renumbered must give the renumbered sets.
  const auto step = [&](Floats values, std::vector<int> expected) {
    std::rotate(values.begin(), values.end() - shift, values.end());
    for (int& task : expected) task = (task + shift) % 4;
    REQUIRE_OK(update_with_values(teacher, values));
    REQUIRE(std::vector<int>(teacher.current_set().begin(), teacher.current_set().end()) ==
            expected);
  };
  // From values of 0 nothing has converged. Instance 2 rose the most.
  step({-10.0F, -10.0F, 10.0F, -10.0F}, {2});
  // Its |V| went from 10 to 10.5, within 10%, so the set grows. The changes are 3, 1, 0.5 and -1.
  step({-7.0F, -9.0F, 10.5F, -11.0F}, {0, 1});
  // Their mean |V| is 8, not within 10% of 10.5. The changes are -1, 1, 2 and 4.
  step({-8.0F, -8.0F, 12.5F, -7.0F}, {3, 2});
  // Their mean |V| is 8.5, within 10% of 8. The changes are 0.5, -3, -2.5 and 0.
  step({-7.5F, -11.0F, 10.0F, -7.0F}, {0, 3, 2});
  for (int turn = 0; turn < 6; ++turn)
    REQUIRE(teacher.next().task.index == teacher.current_set()[turn % 3]);
  REQUIRE(!teacher.values_tie());
  REQUIRE_OK(update_with_values(teacher, Floats(4, 1.0F)));
  REQUIRE(teacher.values_tie());
}

TEST_CASE("space moves from the easy end of the ranking to the hard one", "[space]") {
  constexpr int kTasks = 40;
  const int solved_below = GENERATE(4, 20, 36);
  // Difficulty is scrambled over the indices, so that only the critic's ranking can find it.
  const auto difficulty = [](int task) { return task * 7 % kTasks; };
  Space<Discrete<kTasks>> teacher;
  REQUIRE_OK(teacher.init({}));
  REQUIRE(gap(probabilities(teacher), Floats(kTasks, 1.0F / kTasks)) < 1e-6F);
  for (int episode = 1; episode <= 400; ++episode) {
    const Lesson lesson = teacher.next();
    REQUIRE_OK(teacher.record(lesson, {0.0F, difficulty(lesson.task.index) < solved_below, 10}));
    if (episode % 20 > 0) continue;
    REQUIRE_OK(update_with_critic(
        teacher, [&](const Task& task) { return -static_cast<float>(difficulty(task.index)); }));
  }
  // A quarter of the tasks are this near the frontier.
  REQUIRE(share_of(teacher, [&](const Task& task) {
            return std::abs(difficulty(task.index) - solved_below) < 5;
          }) > 0.4F);
  const Floats shown = probabilities(teacher);
  REQUIRE(*std::min_element(shown.begin(), shown.end()) > 0.003F);
}

TEST_CASE("space keeps to the easier half only while it improves and failures are slow",
          "[space]") {
  const float growth = GENERATE(1.0F, 1.025F);
  const int failure_steps = GENERATE(10, 100);
  Space<Discrete<20>> teacher;
  REQUIRE_OK(teacher.init({}));
  float value = 1.0F;
  for (int update = 0; update < 40; ++update, value *= growth) {
    for (int task = 0; task < 20; ++task)
      give(teacher, task, {0.0F, task < 12, task < 12 ? 100 : failure_steps});
    REQUIRE_OK(update_with_critic(
        teacher, [&](const Task& task) { return value * static_cast<float>(20 - task.index); }));
  }
  const float easier_half = share_of(teacher, [](const Task& task) { return task.index < 10; });
  REQUIRE((growth > 1.0F && failure_steps == 100 ? easier_half > 0.9F : easier_half < 0.25F));
}

TEST_CASE("space judges failures by the learner's whole rise, not by its last updates", "[space]") {
  const bool began_slow = GENERATE(true, false);
  Space<Discrete<20>> teacher;
  REQUIRE_OK(teacher.init({}));
  float value = 1.0F;
  for (int update = 0; update < 60; ++update, value *= 1.025F) {
    const int failure_steps = (update < 40) == began_slow ? 100 : 10;
    for (int task = 0; task < 20; ++task)
      give(teacher, task, {0.0F, task < 12, task < 12 ? 100 : failure_steps});
    REQUIRE_OK(update_with_critic(
        teacher, [&](const Task& task) { return value * static_cast<float>(20 - task.index); }));
  }
  REQUIRE(teacher.easy_first() == (began_slow ? 1.0F : 0.0F));
}

TEST_CASE("space shares out steps, not episodes", "[space]") {
  SpaceConfig config;
  config.neighbourhood = 0.0F;
  Space<Discrete<2>> teacher;
  REQUIRE_OK(teacher.init(config));
  for (int episode = 0; episode < 2000; ++episode)
    give(teacher, episode % 2, {0.0F, false, episode % 2 == 0 ? 9 : 99});
  REQUIRE_OK(update_with_values(teacher, {1.0F, 1.0F}));
  REQUIRE(probabilities(teacher)[0] == Approx(10.0 / 11.0).margin(0.002));
  REQUIRE(teacher.values_tie());
}
