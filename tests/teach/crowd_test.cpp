// Every teacher with 1, 64 and 4,096 environments, through C++ and C. No result may be refused or
// lost, and what a teacher favours must not depend on which episodes end first.
#include "rung/rung.h"
#include "support/pupil.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr int kTasks = 9;

// The easy third of the tasks, the middle one and the hard one.
using Thirds = std::array<float, 3>;
constexpr Thirds kChances{0.98F, 0.35F, 0.0F};

struct Habits {
  int environments = 1;
  bool through_c = false;
  bool successes_last_longest = false;
  bool update_before_record = false;
  bool in_step = false;      // All episodes end together, and their results are sorted by length.
  float lone_return = 0.0F;  // If above 0, success is not reported, and is worth this much.
};

// Settings under which each teacher settles within a short run.
std::vector<NamedValue> settings_for(Subject subject) {
  const std::string name = subject.kind->traits->name;
  if (name == "manual")
    return {
        {"stage_tasks", {0, 4, 8}}, {"stage_episodes", {0}}, {"promotion_success_rate", {0.8F}}};
  if (name == "adr")
    return {{"start", {-3.0F, 100.5F}}, {"step", {0.2F}}, {"queue_episodes", {40}}};
  if (name == "spdl")
    return {{"value_threshold", {}}, {"step_kl", {0.2F}}, {"success_mark", {0.5F}}};
  if (has_setting(*subject.kind, "hold_updates")) return {{"hold_updates", {1}}};
  return {};
}

// The calls of a training loop, in either language.
class Loop {
 public:
  Loop(Subject subject, bool through_c)
      : pupil_(subject, kTasks, settings_for(subject)),
        teacher_(pupil_.teacher()),
        handle_(reinterpret_cast<rung_teacher*>(&teacher_)),
        through_c_(through_c) {
    // The target is the hardest task.
    Task hardest = teacher_.space().finite() ? Task() : Task::at(kBox.high);
    for (int task = 0; task < teacher_.space().tasks; ++task) {
      if (position(task) > position(hardest)) hardest = task;
    }
    REQUIRE_OK(teacher_.set_target(hardest));
  }

  Teacher& teacher() const { return teacher_; }

  bool next(Span<Lesson> lessons) const {
    if (!through_c_) return teacher().next_all(lessons).ok();
    Columns columns(lessons);
    if (rung_teacher_next_all(handle_, &columns.view).code != RUNG_OK) return false;
    for (int i = 0; i < lessons.size(); ++i) {
      lessons[i] = {columns.index[i], columns.serial[i], columns.probability[i], columns.origin[i]};
      std::copy_n(&columns.context[2 * i], 2, lessons[i].task.context.begin());
    }
    return true;
  }

  bool record(Span<const Lesson> lessons, Span<const Episode> episodes) const {
    if (!through_c_) return teacher().record_all(lessons, episodes).ok();
    const Columns columns(lessons);
    Floats returns;
    std::vector<std::uint8_t> successes;
    std::vector<std::int32_t> steps;
    for (const Episode& episode : episodes) {
      returns.push_back(episode.total_return);
      successes.push_back(episode.success ? 1 : 0);
      steps.push_back(episode.steps);
    }
    const rung_episodes all{sizeof all, returns.data(), successes.data(), nullptr, steps.data()};
    return rung_teacher_record_all(handle_, &columns.view, &all).code == RUNG_OK;
  }

  bool update(Span<const LessonScore> scores) const {
    if (!through_c_) {
      auto value = [&](const Task& task) { return value_at(position(task)); };
      return teacher().update({Losses(), scores, Critic::of(value), {}}).ok();
    }
    std::vector<rung_score> plain(scores.size() + 1);
    for (int i = 0; i < scores.size(); ++i)
      plain[i] = {scores[i].serial, scores[i].mean_absolute_advantage,
                  scores[i].mean_positive_advantage};
    const rung_losses losses{};
    const rung_report report{&losses, plain.data(), scores.size(), nullptr, const_cast<Loop*>(this),
                             nullptr};
    const auto values = [](void* loop, std::int32_t count, const std::int32_t* indices,
                           const float* contexts, float* out) {
      for (int i = 0; i < count; ++i) {
        Task task = indices != nullptr ? indices[i] : i;
        if (contexts != nullptr) task.context[0] = contexts[2 * i];
        out[i] = value_at(static_cast<Loop*>(loop)->position(task));
      }
    };
    return rung_teacher_update_all(handle_, &report, values).code == RUNG_OK;
  }

  float position(const Task& task) const {
    const TaskSpace& space = teacher_.space();
    if (space.dims == 0) return static_cast<float>(task.index) / (kTasks - 1);
    return space.to_unit(0, space.finite() ? space.contexts[2 * task.index] : task.context[0]);
  }
  int third(const Task& task) const { return std::min(static_cast<int>(3.0F * position(task)), 2); }

  void add_shares(Thirds& shares, Rng& rng) const {
    if (!teacher_.space().finite()) {
      for (int draw = 0; draw < 40; ++draw) shares[third(teacher_.preview(rng))] += 1.0F;
      return;
    }
    const Floats chances = probabilities(teacher_);
    for (int task = 0; task < kTasks; ++task) shares[third(task)] += chances[task];
  }

 private:
  struct Columns {
    explicit Columns(Span<const Lesson> lessons) {
      for (const Lesson& lesson : lessons) {
        index.push_back(lesson.task.index);
        context.insert(context.end(), {lesson.task.context[0], lesson.task.context[1]});
        serial.push_back(lesson.serial);
        probability.push_back(lesson.probability);
        origin.push_back(lesson.origin);
      }
      view = {sizeof view,   lessons.size(),     index.data(), context.data(),
              serial.data(), probability.data(), origin.data()};
    }

    std::vector<std::int32_t> index, origin;
    Floats context, probability;
    std::vector<std::uint64_t> serial;
    rung_lessons view{};
  };

  static float value_at(float position) { return -position; }

  Pupil pupil_;
  Teacher& teacher_;
  rung_teacher* handle_;  // A C handle points at the C++ teacher.
  bool through_c_;
};

// Each third's share of what the teacher would draw, over the second half of a run. Episodes end in
// waves: the short ones take one tick and the long ones four. Only the middle third ever surprises
// the critic, and only its returns rise.
Thirds favourites(Subject subject, const Habits& habits) {
  const Loop loop(subject, habits.through_c);
  const int ticks = habits.environments == 1     ? 6000
                    : habits.environments < 1000 ? 300
                    : habits.in_step             ? 20
                                                 : 50;
  const int ticks_per_update = habits.environments == 1 ? 16 : 1;
  const bool return_alone = habits.lone_return > 0.0F;
  Rng rng(7);
  struct Running {
    Lesson lesson;
    Episode episode;
  };
  std::array<std::vector<Running>, 4> ending;
  std::vector<LessonScore> scores;
  std::vector<Lesson> lessons(habits.environments);
  std::vector<Episode> episodes;
  Thirds shares{};
  bool accepted = true;
  for (int tick = 0; tick < ticks && accepted; ++tick) {
    accepted = loop.next(lessons);
    const float progress = static_cast<float>(tick) / static_cast<float>(ticks);
    for (const Lesson& lesson : lessons) {
      const int third = loop.third(lesson.task);
      const bool success = rng.chance(kChances[third]);
      const int length = success == habits.successes_last_longest ? 4 : 1;
      const float earned = success ? 1.0F : 0.0F;
      const float value = return_alone ? habits.lone_return * (earned - 3.0F)
                          : third == 1 ? earned + 40.0F * progress
                                       : 0.0F;
      ending[(habits.in_step ? tick : tick + length - 1) % 4].push_back(
          {lesson, {value, success && !return_alone, 10}});
    }
    std::vector<Running>& ended = ending[tick % 4];
    rng.shuffle(Span<Running>(ended));
    if (habits.in_step) {
      std::stable_partition(ended.begin(), ended.end(), [&](const Running& one) {
        return one.episode.success != habits.successes_last_longest;
      });
    }
    lessons.clear();
    episodes.clear();
    for (const auto& [lesson, episode] : ended) {
      lessons.push_back(lesson);
      episodes.push_back(episode);
      const float surprise = 0.5F - std::abs(loop.position(lesson.task) - 0.5F);
      scores.push_back({lesson.serial, surprise, surprise});
    }
    ended.clear();
    const bool due = tick % ticks_per_update == 0;
    if (due && habits.update_before_record) accepted = accepted && loop.update(scores);
    accepted = accepted && loop.record(lessons, episodes);
    if (due && !habits.update_before_record) accepted = accepted && loop.update(scores);
    if (due) scores.clear();
    if (due && progress >= 0.5F) loop.add_shares(shares, rng);
  }
  REQUIRE(accepted);
  const float total = shares[0] + shares[1] + shares[2];
  for (float& share : shares) share /= total;
  return shares;
}

std::string words(const Thirds& shares) {
  return std::to_string(shares[0]) + " " + std::to_string(shares[1]) + " " +
         std::to_string(shares[2]);
}

// More results make a teacher surer, so the shares need not be equal, but a favourite must stay
// one.
bool favour_the_same(const Thirds& many, const Thirds& alone) {
  const auto favourite = std::max_element(alone.begin(), alone.end()) - alone.begin();
  if (alone[favourite] < 0.55F) return gap(many, alone) < 0.25F;
  return many[favourite] > 0.6F * alone[favourite] &&
         many[favourite] == *std::max_element(many.begin(), many.end());
}

}  // namespace

TEST_CASE("a teacher favours the same tasks with any number of environments", "[crowd][long]") {
  FOR_EVERY_TEACHER;
  const Thirds alone = favourites(subject, {});
  for (const Habits& habits :
       {Habits{1, true, true, true}, Habits{64, false, true, true},
        Habits{64, true, false, false, true}, Habits{4096, false, false, true, true},
        Habits{4096, true, true, false}}) {
    const Thirds many = favourites(subject, habits);
    INFO(habits.environments << (habits.through_c ? " through C: " : " through C++: ")
                             << words(many) << ", against " << words(alone));
    // A few of random's holds say nothing of a box, and it reads no result.
    if (subject.kind == find_teacher("random") && subject.space == SpaceKind::box) continue;
    CHECK(favour_the_same(many, alone));
  }
}

TEST_CASE("a teacher that reads success favours the same tasks with return alone", "[crowd]") {
  FOR_EVERY_TEACHER;
  if (!has_setting(*subject.kind, "success_from")) return;
  // A model that was fitted to reported successes reads the return only if it is told to.
  if (subject.kind->takes_model && subject.own_model) return;
  // The general model knows that it has only returns, and may act on that, but not on their unit.
  const float other_return = subject.own_model ? 0.0F : 1e-3F;
  const Thirds told = favourites(subject, {64, false, false, false, false, other_return});
  const Thirds guessed =
      favourites(subject, {64, false, false, false, false, /*lone_return=*/1e4F});
  INFO(words(guessed) << ", against " << words(told));
  CHECK(gap(guessed, told) < 0.15F);
}
