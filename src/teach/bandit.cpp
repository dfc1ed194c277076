#include "rung/teach/bandit.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

constexpr int kMostEpisodes = 1 << 24;
constexpr int kMostScores = 1 << 28;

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
                         const TeacherSize& size) {
  RUNG_TRY(require(size.capacity < kMostScores / size.tasks, Code::out_of_range, "capacity"));
  return require(config.window_scores <= size.capacity, Code::out_of_range, "window_scores");
}

void BanditCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  memory_.scores = buffers.scores.first(space().tasks * (config.window_scores + 1));
  sample_progress();
  start_holding(config.hold_updates);
}

void BanditCore::weigh(Span<float> weights) const {
  for (int task = 0; task < weights.size(); ++task)
    weights[task] = std::abs(memory_.progress[task]);
  favour_highest(weights, config_.temperature, config_.exploration);
}

void BanditCore::on_record(const Lesson& lesson, const Episode& episode) {
  int& episodes = memory_.episodes[lesson.task.index];
  float& mean = memory_.mean_return[lesson.task.index];
  episodes = std::min(episodes + 1, kMostEpisodes);
  mean += (episode.total_return - mean) / static_cast<float>(episodes);
}

Status BanditCore::on_update(const Report& /*report*/) {
  if (!count_update()) return {};
  for (int task = 0; task < space().tasks; ++task) {
    if (memory_.episodes[task] > 0) add_score(task, memory_.mean_return[task]);
  }
  memory_.episodes.fill(0);
  memory_.mean_return.fill(0.0F);
  sample_progress();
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
  if (config_.estimate == BanditEstimate::online) {
    estimate += config_.rate * (score - scores[1] - estimate);
  } else if (config_.estimate == BanditEstimate::window) {
    estimate = slope(scores.first(count));
  }
}

void BanditCore::sample_progress() {
  if (config_.estimate != BanditEstimate::sampling) return;
  for (int task = 0; task < space().tasks; ++task) {
    const int count = memory_.score_count[task];
    const int age = rng().below(count);
    const Span<float> scores = scores_of(task);
    memory_.progress[task] = count > 0 ? scores[age] - scores[age + 1] : 4.0F * kMaxMagnitude;
  }
}

void BanditCore::own_fields(Archive& archive) {
  HoldingTeacher::own_fields(archive);
  archive.array(memory_.progress);
  archive.array(memory_.mean_return);
  archive.array(memory_.episodes, 0, kMostEpisodes);
  archive.array(memory_.scores);
  archive.array(memory_.score_count, 0, config_.window_scores);
}

}  // namespace rung
