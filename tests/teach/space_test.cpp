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

namespace {

constexpr int kTasks = 40;

// It is scrambled over the indices, so that only the critic's ranking can find it.
int difficulty(const Task& task) { return task.index * 7 % kTasks; }

// Teaches a student that always solves the tasks below a difficulty, and never the others. It
// reports no success. Returns and values are multiplied by `unit`, and `offset` is added.
void teach_up_to(Teacher& teacher, int solved_below, float unit = 1.0F, float offset = 0.0F) {
  for (int episode = 1; episode <= 400; ++episode) {
    const Lesson lesson = teacher.next();
    const float earned = difficulty(lesson.task) < solved_below ? unit : 0.0F;
    REQUIRE_OK(teacher.record(lesson, {earned + offset, false, 10}));
    if (episode % 20 > 0) continue;
    REQUIRE_OK(update_with_critic(teacher, [&](const Task& task) {
      return offset - unit * static_cast<float>(difficulty(task));
    }));
  }
}

// The shares of tasks whose returns go round the given lists, each judged by its own record alone.
Floats shares_for(const std::vector<Floats>& returns, const std::vector<int>& steps) {
  SpaceConfig config;
  config.neighbourhood = config.exploration = 0.0F;
  Space<Discrete<3>> teacher;
  REQUIRE_OK(teacher.init(config));
  // The last task sets the range of returns.
  for (int round = 0; round < 100; ++round) {
    for (const float earned : {0.0F, 1.0F}) give(teacher, 2, {earned, false, 10});
    for (int task = 0; task < 2; ++task)
      give(teacher, task, {returns[task][round % returns[task].size()], false, steps[task]});
  }
  REQUIRE_OK(update_with_values(teacher, {1.0F, 2.0F, 3.0F}));
  return probabilities(teacher);
}

}  // namespace

TEST_CASE("space moves from the easy end of the ranking to the hard one", "[space]") {
  const int solved_below = GENERATE(4, 20, 36);
  SpaceConfig config;
  config.seed = 1;
  Space<Discrete<kTasks>> teacher;
  REQUIRE_OK(teacher.init(config));
  REQUIRE(gap(probabilities(teacher), Floats(kTasks, 1.0F / kTasks)) < 1e-6F);
  teach_up_to(teacher, solved_below);
  // A quarter of the tasks are this near the frontier.
  REQUIRE(share_of(teacher, [&](const Task& task) {
            return std::abs(difficulty(task) - solved_below) < 5;
          }) > 0.5F);
  const Floats shown = probabilities(teacher);
  REQUIRE(*std::min_element(shown.begin(), shown.end()) > 0.99F * 0.12F / kTasks);
}

TEST_CASE("space ignores the unit and the offset of values and returns", "[space]") {
  const auto after = [](float unit, float offset) {
    SpaceConfig config;
    config.seed = 1;
    Space<Discrete<kTasks>> teacher;
    REQUIRE_OK(teacher.init(config));
    teach_up_to(teacher, 20, unit, offset);
    return probabilities(teacher);
  };
  const Floats plain = after(1.0F, 0.0F);
  REQUIRE(gap(after(1.0F, 1000.0F), plain) < 1e-3F);
  REQUIRE(gap(after(1e-4F, 0.0F), plain) < 1e-3F);
  REQUIRE(gap(after(500.0F, -1e5F), plain) < 1e-3F);
}

TEST_CASE("space follows each factor of its rule", "[space]") {
  const auto ratio = [](const std::vector<Floats>& returns, const std::vector<int>& steps) {
    const Floats shares = shares_for(returns, steps);
    return shares[0] / shares[1];
  };
  const Floats middling{0.4F, 0.6F};
  REQUIRE(ratio({middling, middling}, {10, 100}) == Approx(10.0).epsilon(0.02));
  REQUIRE(ratio({{0.2F, 0.8F}, middling}, {10, 10}) == Approx(3.0).epsilon(0.02));
  // Means of 0.2 and 0.8: half as much by the root, and 16 times as much by the square.
  REQUIRE(ratio({{0.1F, 0.3F}, {0.7F, 0.9F}}, {10, 10}) == Approx(8.0).epsilon(0.02));
}

TEST_CASE("space is uniform while all returns are the same", "[space]") {
  Space<Discrete<kTasks>> teacher;
  REQUIRE_OK(teacher.init({}));
  teach_up_to(teacher, GENERATE(0, 100));
  REQUIRE(gap(probabilities(teacher), Floats(kTasks, 1.0F / kTasks)) < 1e-6F);
}
