#include "rung/teach/limits.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {

void Limits::start(const TaskSpace& space) {
  space_ = &space;
  for (int task = 0; task < space.tasks; ++task) allowed_.set(task, true);
  for (int dim = 0; dim < bounds_.size(); ++dim) bounds_[dim] = {space.low[dim], space.high[dim]};
}

bool Limits::permit(const Task& task) const {
  if (space_->finite()) return space_->contains(task) && allowed_.contains(task.index);
  for (int dim = 0; dim < bounds_.size(); ++dim) {
    if (!is_within(task.context[dim], bounds_[dim][0], bounds_[dim][1])) return false;
  }
  return true;
}

void Limits::clip(Task& task) const {
  for (int dim = 0; dim < bounds_.size(); ++dim)
    task.context[dim] = std::clamp(task.context[dim], bounds_[dim][0], bounds_[dim][1]);
}

Lesson Limits::draw(Rng& rng) const {
  if (space_->finite()) {
    const int count = allowed_.size();
    const int rank = rng.below(count);
    return {space_->task(count == space_->tasks ? rank : allowed_.at(rank)), 0,
            1.0F / static_cast<float>(count)};
  }
  Lesson lesson;
  float volume = 1.0F;
  for (int dim = 0; dim < bounds_.size(); ++dim) {
    const auto [low, high] = bounds_[dim];
    lesson.task.context[dim] = std::min(rng.uniform(low, high), high);
    if (high > low) volume *= high - low;
  }
  lesson.probability = is_usable(1.0F / volume) ? 1.0F / volume : 0.0F;
  return lesson;
}

Status Limits::allow(int task, bool permitted) {
  RUNG_TRY(require(space_->finite(), Code::unsupported, "ruling out one task of a box"));
  RUNG_TRY(require(task >= 0 && task < space_->tasks, Code::out_of_range, "the task"));
  RUNG_TRY(require(permitted || !allowed_.contains(task) || allowed_.size() > 1, Code::unsupported,
                   "ruling out every task"));
  allowed_.set(task, permitted);
  return {};
}

Status Limits::confine(Span<const float> low, Span<const float> high) {
  RUNG_TRY(require(!space_->finite(), Code::unsupported, "confining a finite space"));
  RUNG_TRY(require(low.size() == space_->dims, Code::wrong_size, "a box's bound"));
  RUNG_TRY(TaskSpace::box(low, high).check());
  RUNG_TRY(require(space_->contains(Task::at(low)) && space_->contains(Task::at(high)),
                   Code::out_of_range, "a box's bound"));
  for (int dim = 0; dim < bounds_.size(); ++dim) bounds_[dim] = {low[dim], high[dim]};
  return {};
}

std::uint32_t Limits::fingerprint() const {
  std::uint32_t sum = 0;
  const bool any_ruled_out = allowed_.size() < space_->tasks;
  for (int task = 0; task < space_->tasks && any_ruled_out; ++task)
    sum ^= allowed_.contains(task) ? 0 : scramble(task + 1);
  for (int dim = 0; dim < bounds_.size(); ++dim) {
    if (bounds_[dim] == Interval{space_->low[dim], space_->high[dim]}) continue;
    for (const float bound : bounds_[dim]) sum = scramble(sum + dim + 1 + float_bits(bound));
  }
  return sum;
}

void Limits::fields(Archive& archive) {
  int ruled_out = 0;
  const int kept = archive.rows(space_->tasks, [&](int task) {
    bool permitted = allowed_.contains(task);
    ruled_out += archive.field(permitted) ? 0 : 1;
    if (archive.loading()) allowed_.set(task, permitted);
  });
  archive.expect(!space_->finite() || ruled_out < space_->tasks);
  for (int task = kept; task < space_->tasks && archive.loading(); ++task) allowed_.set(task, true);

  constexpr float kNone = 2.0F * kMaxMagnitude;
  for (int dim = 0; dim < bounds_.size(); ++dim) {
    Interval ends{bounds_[dim][0] > space_->low[dim] ? bounds_[dim][0] : -kNone,
                  bounds_[dim][1] < space_->high[dim] ? bounds_[dim][1] : kNone};
    const float low = std::max(archive.field(ends[0]), space_->low[dim]);
    const float high = std::min(archive.field(ends[1]), space_->high[dim]);
    archive.expect(low <= high);
    if (archive.loading()) bounds_[dim] = {low, high};
  }
}

void Limits::fields_of_format_1(Archive& archive, bool restore) {
  archive.shape(space_->tasks);
  bool any_allowed = !space_->finite();
  for (int task = 0; task < space_->tasks; ++task) {
    bool ruled_out = false;
    any_allowed = !archive.field(ruled_out) || any_allowed;
    if (archive.loading() && restore) allowed_.set(task, !ruled_out);
  }
  archive.expect(any_allowed);
  archive.shape(space_->dims);
  for (int dim = 0; dim < bounds_.size(); ++dim) {
    Interval ends{};
    const float low = std::max(archive.field(ends[0]), space_->low[dim]);
    const float high = std::min(archive.field(ends[1]), space_->high[dim]);
    if (archive.loading() && restore && low <= high) bounds_[dim] = {low, high};
  }
}

}  // namespace rung
