#include "rung/teach/manual.hpp"

#include <cmath>
#include <numeric>

namespace rung {

Status ManualCore::check(const Config& config, const TaskSpace& space, const TeacherSize& size) {
  RUNG_TRY(require(!config.stage_tasks.empty(), Code::missing, "stage_tasks"));
  for (const float task : config.stage_tasks) {
    RUNG_TRY(require(task == std::floor(task) && space.contains(static_cast<int>(task)),
                     Code::out_of_range, "stage_tasks"));
  }
  const int stages = config.stage_tasks.size();
  RUNG_TRY(require(config.stage_episodes.size() <= stages, Code::wrong_size, "stage_episodes"));
  for (int stage = 0; stage + 1 < stages; ++stage) {
    RUNG_TRY(require(config.stage_episodes[stage] > 0.0F || config.promotion_success_rate > 0.0F,
                     Code::missing,
                     "a way to leave a stage (stage_episodes or promotion_success_rate)"));
  }
  return require(config.window_episodes <= size.capacity, Code::out_of_range, "window_episodes");
}

void ManualCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  window_ = buffers.window.first(config.window_episodes);
  stage_ = 0;
  stage_episodes_ = 0;
}

void ManualCore::weigh(Span<float> weights) const {
  weights.fill(0.0F);
  weights[stage_task()] = 1.0F;
}

Lesson ManualCore::draw(Rng& rng) const {
  Lesson lesson = allowed(stage_task()) ? lesson_for(stage_task(), 1.0F) : draw_uniform(rng);
  lesson.slot = stage_;
  return lesson;
}

void ManualCore::on_record(const Lesson& lesson, const Episode& episode) {
  if (lesson.slot != stage_ || stage_ + 1 == config_.stage_tasks.size()) return;
  // A stand-in for a ruled-out task spends the stage's episodes, but cannot earn a promotion.
  const bool success = episode.success && lesson.task.index == stage_task();
  window_[static_cast<int>(stage_episodes_++ % window_.size())] = success ? 1 : 0;
  if (stage_finished()) {
    ++stage_;
    stage_episodes_ = 0;
  }
}

bool ManualCore::stage_finished() const {
  const auto limit = static_cast<std::uint32_t>(config_.stage_episodes[stage_]);
  if (limit > 0 && stage_episodes_ >= limit) return true;
  if (config_.promotion_success_rate == 0.0F) return false;
  if (stage_episodes_ < static_cast<std::uint64_t>(window_.size())) return false;
  const int successes = std::accumulate(window_.begin(), window_.end(), 0);
  return static_cast<float>(successes) / static_cast<float>(window_.size()) >=
         config_.promotion_success_rate;
}

void ManualCore::own_fields(Archive& archive) {
  archive.field(stage_, 0, config_.stage_tasks.size() - 1);
  archive.field(stage_episodes_);
  archive.array(window_, 1);
}

}  // namespace rung
