#include <memory>
#include <set>

#include "rung/teach/accel.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

void score(Teacher& teacher, std::uint64_t serial, float absolute, float positive) {
  const std::array scores{LessonScore{serial, absolute, positive}};
  Report report;
  report.scores = scores;
  REQUIRE_OK(teacher.update(report));
}

// Levels score by their first context value.
void teach(Teacher& teacher, int episodes) {
  for (int episode = 0; episode < episodes; ++episode) {
    const Lesson lesson = teacher.next();
    REQUIRE_OK(teacher.record(lesson, {}));
    score(teacher, lesson.serial, lesson.task.context[0], lesson.task.context[0]);
  }
}

constexpr TaskSpace kNine = TaskSpace::discrete(9);

struct Buffer {
  std::array<std::byte, 2048> memory{};
  Arena arena{{memory.data(), memory.size()}};
  LevelBuffer levels{arena, kNine, 3};

  float probability(int task, std::uint64_t now) const {
    return levels.probability(levels.find(task), now);
  }
};

}  // namespace

TEST_CASE("the replay distribution matches a worked example", "[plr]") {
  Buffer buffer;
  buffer.levels.start(1.0F, 0.5F);
  buffer.levels.offer(kNine, 4, 0.1F, 1);
  buffer.levels.offer(kNine, 5, 0.9F, 2);
  buffer.levels.offer(kNine, 6, 0.5F, 3);
  // The ranks 3, 1 and 2 give 2/11, 6/11 and 3/11. At draw 4 the staleness is 3, 2 and 1.
  REQUIRE(buffer.probability(4, 4) == Approx(0.5 * (2.0 / 11 + 3.0 / 6)));
  REQUIRE(buffer.probability(5, 4) == Approx(0.5 * (6.0 / 11 + 2.0 / 6)));
  REQUIRE(buffer.probability(6, 4) == Approx(0.5 * (3.0 / 11 + 1.0 / 6)));

  // Level 6 is the least likely, so a newcomer must score as high as it does.
  buffer.levels.offer(kNine, 7, 0.4F, 4);
  REQUIRE(buffer.levels.find(7) == LevelBuffer::kNoSlot);
  buffer.levels.offer(kNine, 7, 0.5F, 4);
  REQUIRE(buffer.levels.find(7) == 2);
  REQUIRE(buffer.levels.find(6) == LevelBuffer::kNoSlot);
}

TEST_CASE("equal scores are replayed equally", "[plr]") {
  Buffer buffer;
  buffer.levels.start(0.3F, 0.0F);
  for (int task = 0; task < 3; ++task) buffer.levels.offer(kNine, task, 0.0F, 1);
  Rng rng(1);
  Floats shares(3);
  for (int draw = 0; draw < 6000; ++draw) shares[buffer.levels.draw(rng, 5)] += 1.0F / 6000.0F;
  REQUIRE(gap(shares, Floats(3, buffer.probability(0, 5))) < 0.02F);
}

TEST_CASE("plr replays the level with the score that it was told to use", "[plr]") {
  PlrConfig config;
  config.seed = 0;
  config.score = GENERATE(LevelScore::absolute, LevelScore::positive);
  config.rho = 0.0F;
  const auto teacher = std::make_unique<Plr<Discrete<6>>>();
  REQUIRE_OK(teacher->init(config));
  score(*teacher, give(*teacher, 1, {}), 5.0F, 0.0F);
  score(*teacher, give(*teacher, 4, {}), 1.0F, 1.0F);
  REQUIRE(gap(probabilities(*teacher), Floats(6, 1.0F / 6.0F)) < 1e-6F);  // Under half full.
  score(*teacher, give(*teacher, 2, {}), 0.5F, 0.5F);
  const double top = 1.0 / (1.0 + std::pow(2.0, -1 / 0.3) + std::pow(3.0, -1 / 0.3));
  REQUIRE(probabilities(*teacher)[config.score == LevelScore::absolute ? 1 : 4] ==
          Approx(0.8 * top + 0.2 / 6));
}

TEST_CASE("accel climbs by the user's mutation, and discards one that leaves the box", "[plr]") {
  const Box<1> line{{0.0F}, {1.0F}};
  AccelConfig config;
  config.seed = 0;
  config.replay_probability = 0.8F;
  config.mutation_probability = 1.0F;
  config.mutation.apply = [](void* /*context*/, Task& level, Rng& /*rng*/) {
    level.context[0] = level.context[0] > 0.99999F ? kNan : 0.5F * (1.0F + level.context[0]);
  };
  const auto accel = std::make_unique<Accel<Box<1>, 8>>();
  const auto plr = std::make_unique<Plr<Box<1>, 8>>();
  REQUIRE_OK(accel->init(config, line));
  REQUIRE_OK(plr->init({{/*seed=*/0, {}}}, line));
  teach(*accel, 300);
  teach(*plr, 300);
  const auto at_the_top = [](const Task& task) { return task.context[0] > 0.9999F; };
  REQUIRE(share_of(*accel, at_the_top) > 0.6F);
  REQUIRE(share_of(*plr, at_the_top) < 0.01F);
  REQUIRE(share_of(*plr, [](const Task& task) { return task.context[0] > 0.8F; }) > 0.7F);
}

TEST_CASE("plr takes every score, before or after its result and however many", "[plr]") {
  const bool before = GENERATE(true, false);
  PlrConfig config;
  config.seed = 1;
  const auto finite = std::make_unique<Plr<Discrete<100000>, 4096>>();
  const auto box = std::make_unique<Plr<Box<1>, 4096>>();
  REQUIRE_OK(finite->init(config));
  REQUIRE_OK(box->init(config, {{0.0F}, {1.0F}}));
  for (ReplayingTeacher* teacher : std::array<ReplayingTeacher*, 2>{finite.get(), box.get()}) {
    std::vector<Lesson> lessons(2000);
    REQUIRE_OK(teacher->next_all(lessons));
    std::vector<LessonScore> scores;
    std::set<std::pair<int, float>> issued;
    for (const Lesson& lesson : lessons) {
      if (!before) REQUIRE_OK(teacher->record(lesson, {}));
      scores.push_back({lesson.serial, 1.0F, 1.0F});
      issued.emplace(lesson.task.index, lesson.task.context[0]);
    }
    REQUIRE_OK(teacher->update({{}, Span<const LessonScore>(scores), {}, {}}));
    std::set<std::pair<int, float>> kept;
    for (int slot = 0; slot < teacher->buffer().size(); ++slot) {
      const Task level = teacher->buffer().levels().get(teacher->space(), slot);
      kept.emplace(level.index, level.context[0]);
    }
    REQUIRE((kept == issued));
  }
}

TEST_CASE("accel scores a mutation whose parent has left the buffer", "[plr]") {
  AccelConfig config;
  config.seed = 0;
  config.start = {0.5F};
  config.replay_probability = 0.0F;
  config.mutation_probability = 1.0F;
  Accel<Box<1>, 1> teacher;
  REQUIRE_OK(teacher.init(config, {{0.0F}, {1.0F}}));
  std::array<Lesson, 5> children;
  REQUIRE_OK(teacher.next_all(children));
  float rising = 0.0F;
  for (const Lesson& child : children) {
    rising += 1.0F;
    score(teacher, child.serial, rising, rising);
    REQUIRE(teacher.buffer().levels().get(teacher.space(), 0).context == child.task.context);
  }
}

TEST_CASE("accel starts from the first level that is solved", "[plr]") {
  const auto teacher = std::make_unique<Accel<Discrete<1000>>>();
  AccelConfig config;
  config.seed = 0;
  REQUIRE_OK(teacher->init(config));
  for (bool solved = false; !solved;) {
    const Lesson lesson = teacher->next();
    solved = lesson.task.index < 50;
    score(*teacher, lesson.serial, 1.0F, 1.0F);
    REQUIRE_OK(teacher->record(lesson, {0.0F, solved}));
  }
  REQUIRE(share_of(*teacher, [](const Task& task) { return task.index < 300; }) > 0.7F);
}
