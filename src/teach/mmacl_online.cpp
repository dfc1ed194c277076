#include "rung/teach/mmacl_online.hpp"

#include <algorithm>

namespace rung {

void MmAclOnlineCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  progress_ = buffers.progress;
  has_baseline_ = false;
  baseline_ = 0.0F;
  end_trial();
  start_holding(config.hold_updates);
}

Lesson MmAclOnlineCore::choose() {
  if (weights().total() == 0.0F) set_weights();  // The operator has ruled out the best tasks.
  return HoldingTeacher::choose();
}

Lesson MmAclOnlineCore::draw(Rng& rng) const {
  return in_trial() ? lesson_at(rng.uniform(), rng) : HoldingTeacher::draw(rng);
}

Lesson MmAclOnlineCore::issue() {
  if (judged_task_ != kNone) running_.expect(lessons_issued());
  return draw(rng());
}

void MmAclOnlineCore::on_record(const Lesson& /*lesson*/, const Result& result) {
  if (judged_task_ != kNone) add_returns(running_.add(result.number, result.total_return));
}

void MmAclOnlineCore::on_abandon(const Lesson& /*lesson*/, std::uint64_t number) {
  if (judged_task_ != kNone) add_returns(running_.abandon(number));
}

void MmAclOnlineCore::add_returns(const Cohorts::Mean& returns) {
  returns_.add(returns);
  if (returns_.count < config_.validation_episodes) return;
  float& estimate = progress_[judged_task_];
  if (has_baseline_) estimate += config_.rate * (returns_.value - baseline_ - estimate);
  baseline_ = returns_.value;
  has_baseline_ = true;
  judged_task_ = kNone;
}

Status MmAclOnlineCore::on_update(const Report& /*report*/) {
  if (judged_task_ != kNone) return {};
  if (!in_trial()) {
    if (!count_update()) return {};
    judged_task_ = held_task().index;
    running_.restart(lessons_issued());
    set_weights();
    if (weights().total() > 0.0F) return {};  // Otherwise the target is ruled out.
  }
  end_trial();
  choose_again();
  return {};
}

void MmAclOnlineCore::on_allow(int task) {
  // Other members of a region have another mean return.
  if (aim().tasks().contains(task)) has_baseline_ = false;
  if (in_trial() && weights().total() == 0.0F) end_trial();
  HoldingTeacher::on_allow(task);
}

void MmAclOnlineCore::on_aim() {
  has_baseline_ = false;
  end_trial();
}

void MmAclOnlineCore::end_trial() {
  judged_task_ = kNone;
  returns_ = {};
  set_weights();
}

void MmAclOnlineCore::set_weights() {
  set_exploration(in_trial() ? 0.0F : config_.exploration);
  if (in_trial()) {
    weights().set_all([&](int task) { return aim().tasks().contains(task) ? 1.0F : 0.0F; });
  } else {
    favour_highest([&](int task) { return progress_[task]; }, 0.0F);
  }
}

void MmAclOnlineCore::own_fields(Archive& archive) {
  HoldingTeacher::own_fields(archive);
  archive.table(progress_);
  archive.section("trial", 1, [&] {
    archive.field(judged_task_, kNone, space().tasks - 1);
    returns_.fields(archive);
    archive.field(has_baseline_);
    archive.field(baseline_);
    if (archive.migrating()) {
      // Format 1 kept the sum of the returns.
      if (archive.loading()) returns_.value /= static_cast<float>(std::max(returns_.count, 1));
      return;
    }
    running_.fields(archive);
    std::uint32_t saved_aim = aim().fingerprint();
    archive.field(saved_aim);
    if (archive.loading() && saved_aim != aim().fingerprint()) on_aim();
  });
}

void MmAclOnlineCore::on_load() {
  set_weights();
  if (weights().total() == 0.0F) end_trial();
  HoldingTeacher::on_load();
}

}  // namespace rung
