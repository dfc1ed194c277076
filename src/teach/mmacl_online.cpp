#include "rung/teach/mmacl_online.hpp"

#include <algorithm>

namespace rung {

void MmAclOnlineCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  progress_ = buffers.progress;
  judged_task_ = kNone;
  results_ = 0;
  return_sum_ = baseline_ = 0.0F;
  has_baseline_ = false;
  start_holding(config.hold_updates);
}

void MmAclOnlineCore::weigh(Span<float> weights) const {
  if (judged_task_ != kNone) {
    weights.fill(0.0F);
    weights[target().index] = 1.0F;
    return;
  }
  weights.copy_from(progress_);
  favour_highest(weights, 0.0F, config_.exploration);
}

void MmAclOnlineCore::on_record(const Lesson& lesson, const Episode& episode) {
  if (judged_task_ == kNone || lesson.task.index != target().index) return;
  return_sum_ += episode.total_return;
  if (++results_ < config_.validation_episodes) return;
  const float level = return_sum_ / static_cast<float>(results_);
  float& estimate = progress_[judged_task_];
  if (has_baseline_) estimate += config_.rate * (level - baseline_ - estimate);
  baseline_ = level;
  has_baseline_ = true;
  judged_task_ = kNone;
}

Status MmAclOnlineCore::on_update(const Report& /*report*/) {
  // The trial of the target lasts until the update that follows its last episode.
  if (results_ >= config_.validation_episodes) {
    results_ = 0;
    return_sum_ = 0.0F;
    choose_again();
  } else if (judged_task_ == kNone && count_update()) {
    if (allowed(target().index)) judged_task_ = held_task().index;
    choose_again();
  }
  return {};
}

void MmAclOnlineCore::on_operator_change() {
  judged_task_ = kNone;
  results_ = 0;
  return_sum_ = 0.0F;
  has_baseline_ = false;
  choose_again();
}

void MmAclOnlineCore::own_fields(Archive& archive) {
  HoldingTeacher::own_fields(archive);
  archive.array(progress_);
  archive.field(judged_task_, kNone, space().tasks - 1);
  archive.field(results_, 0, config_.validation_episodes);
  archive.field(return_sum_);
  archive.field(has_baseline_);
  archive.field(baseline_);
}

}  // namespace rung
