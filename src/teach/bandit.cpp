#include "rung/teach/bandit.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

constexpr int kMostEpisodes = 1 << 24;
constexpr int kMostScores = 1 << 28;
// The progress of a task that has too few scores. The authors use 1, for returns from 0 to 1.
constexpr float kUntried = 4.0F * kMaxMagnitude;

// Of scores listed newest first.
float slope(Span<const float> scores) {
  const float middle = 0.5F * static_cast<float>(scores.size() - 1);
  float covariance = 0.0F;
  float variance = 0.0F;
  for (int age = 0; age < scores.size(); ++age) {
    const float time = middle - static_cast<float>(age);
    covariance += time * (scores[age] - scores[0]);
    variance += time * time;
  }
  return variance > 0.0F ? covariance / variance : 0.0F;
}

}  // namespace

Status BanditCore::check(const Config& config, const TaskSpace& /*space*/,
                         const TeacherSize& size) const {
  RUNG_TRY(require(size.capacity < kMostScores / size.tasks, Code::out_of_range, "capacity"));
  return require(config.window_scores <= size.capacity, Code::out_of_range, "window_scores");
}

void BanditCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  memory_.scores = buffers.scores.first(space().tasks * (config.window_scores + 1));
  estimate_progress();
  set_exploration(config.exploration);
  start_holding(config.hold_updates);
}

Lesson BanditCore::choose() {
  if (weights().total() == 0.0F) weigh_progress();  // The operator has ruled out the best tasks.
  return HoldingTeacher::choose();
}

Lesson BanditCore::issue() {
  memory_.running[held_task().index].expect(lessons_issued());
  return draw(rng());
}

void BanditCore::on_record(const Lesson& lesson, const Result& result) {
  const int task = lesson.task.index;
  add_returns(task, memory_.running[task].add(result.number, result.total_return));
}

void BanditCore::on_abandon(const Lesson& lesson, std::uint64_t number) {
  add_returns(lesson.task.index, memory_.running[lesson.task.index].abandon(number));
}

void BanditCore::add_returns(int task, const Cohorts::Mean& returns) {
  Cohorts::Mean mean{memory_.episodes[task], memory_.mean_return[task]};
  mean.add(returns);
  memory_.episodes[task] = std::min(mean.count, kMostEpisodes);
  memory_.mean_return[task] = mean.value;
}

Status BanditCore::on_update(const Report& /*report*/) {
  if (!count_update()) return {};
  for (int task = 0; task < space().tasks; ++task) {
    if (memory_.episodes[task] > 0) add_score(task, memory_.mean_return[task]);
  }
  memory_.episodes.fill(0);
  memory_.mean_return.fill(0.0F);
  estimate_progress();
  choose_again();
  return {};
}

// One more than the window, so that each score in it has a change.
Span<float> BanditCore::scores_of(int task) const {
  return memory_.scores.row(task, config_.window_scores + 1);
}

void BanditCore::add_score(int task, float score) {
  const Span<float> scores = scores_of(task);
  std::copy_backward(scores.begin(), scores.end() - 1, scores.end());
  scores[0] = score;
  int& count = memory_.score_count[task];
  count = std::min(count + 1, config_.window_scores);

  float& estimate = memory_.progress[task];
  if (config_.estimate == BanditEstimate::online)
    estimate += config_.rate * (score - scores[1] - estimate);
}

// The online estimate is kept up to date by add_score().
void BanditCore::estimate_progress() {
  for (int task = 0; task < space().tasks; ++task) {
    const int count = memory_.score_count[task];
    const Span<float> scores = scores_of(task);
    if (config_.estimate == BanditEstimate::window) {
      memory_.progress[task] = count > 1 ? slope(scores.first(count)) : kUntried;
    } else if (config_.estimate == BanditEstimate::sampling) {
      const int age = rng().below(count);
      memory_.progress[task] = count > 0 ? scores[age] - scores[age + 1] : kUntried;
    }
  }
  weigh_progress();
}

void BanditCore::weigh_progress() {
  favour_highest([&](int task) { return std::abs(memory_.progress[task]); }, config_.temperature);
}

void BanditCore::own_fields(Archive& archive) {
  HoldingTeacher::own_fields(archive);
  archive.section("progress", 1, [&] {
    archive.depends_on("estimate", config_.estimate);
    archive.table(memory_.progress);
  });
  archive.table(memory_.mean_return);
  archive.table(memory_.episodes, 0, kMostEpisodes);
  archive.section("scores", 1, [&] {
    archive.depends_on("window_scores", config_.window_scores);
    archive.table(memory_.scores);
    archive.table(memory_.score_count, 0, config_.window_scores);
  });
  if (archive.migrating()) return;
  archive.rows(space().tasks, [&](int task) { memory_.running[task].fields(archive); });
}

void BanditCore::on_load() {
  weigh_progress();
  HoldingTeacher::on_load();
}

}  // namespace rung
