#include "rung/teach/aim.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

bool holds_instance(const Region& region, const TaskSpace& space, int task) {
  const Span<const float> context = space.contexts.row(task, space.dims);
  for (int dim = 0; dim < region.low.size(); ++dim) {
    if (context[dim] < region.low[dim] || context[dim] > region.high[dim]) return false;
  }
  return true;
}

// Whether the context's values are 0 from dimension `first` on.
bool is_blank(const Task& task, int first) {
  return std::all_of(task.context.begin() + first, task.context.end(),
                     [](float value) { return value == 0.0F; });
}

}  // namespace

Status Region::check(const TaskSpace& space) const {
  if (empty()) return {};
  if (!tasks.empty()) {
    RUNG_TRY(require(low.empty() && high.empty(), Code::unsupported,
                     "a region with both bounds and a list of tasks"));
    RUNG_TRY(require(space.finite(), Code::unsupported, "a list of tasks as the region of a box"));
    for (const int task : tasks)
      RUNG_TRY(require(task >= 0 && task < space.tasks, Code::out_of_range, "a region's task"));
    return {};
  }
  RUNG_TRY(require(space.dims > 0, Code::unsupported, "a region's bounds over discrete tasks"));
  RUNG_TRY(require(low.size() == space.dims && high.size() == space.dims, Code::wrong_size,
                   "a region's bound"));
  RUNG_TRY(require(all_usable(low) && all_usable(high), Code::not_finite, "a region's bound"));
  for (int dim = 0; dim < space.dims; ++dim) {
    const bool inside =
        space.finite() || (space.low[dim] <= low[dim] && high[dim] <= space.high[dim]);
    RUNG_TRY(require(low[dim] <= high[dim] && inside, Code::out_of_range, "a region's bound"));
  }
  bool holds_any = !space.finite();
  for (int task = 0; task < space.tasks && !holds_any; ++task)
    holds_any = holds_instance(*this, space, task);
  return require(holds_any, Code::missing, "an instance inside the region");
}

Status find_target(const TaskSpace& space, const Task& target, Task& found) {
  RUNG_TRY(require(space.contains(target), Code::out_of_range, "target"));
  RUNG_TRY(require(is_blank(target, space.dims), Code::wrong_size, "the target's context"));
  found = target;
  if (!space.finite())
    return require(target.index == 0, Code::unsupported, "an index as the target in a box");
  const auto has_its_context = [&](int task) {
    const Span<const float> context = space.contexts.row(task, space.dims);
    return std::equal(context.begin(), context.end(), target.context.begin());
  };
  if (!is_blank(target, 0) && !has_its_context(target.index)) {
    // Task::at() leaves the index at 0. Any other index contradicts the context.
    found.index = target.index == 0 ? 0 : space.tasks;
    while (found.index < space.tasks && !has_its_context(found.index)) ++found.index;
    RUNG_TRY(
        require(found.index < space.tasks, Code::missing, "an instance with the target's context"));
  }
  found.context = {};
  std::copy_n(space.contexts.row(found.index, space.dims).begin(), space.dims,
              found.context.begin());
  return {};
}

bool Aim::contains(const Task& task) const {
  if (space_->finite()) return space_->contains(task) && tasks_.contains(task.index);
  for (int dim = 0; dim < space_->dims; ++dim) {
    if (!is_within(task.context[dim], bounds_[dim][0], bounds_[dim][1])) return false;
  }
  return true;
}

Task Aim::draw(Rng& rng) const {
  if (kind_ == AimKind::task) return centre();
  if (space_->finite()) return space_->task(tasks_.draw(rng));
  Task point;
  for (int dim = 0; dim < space_->dims; ++dim) {
    const auto [low, high] = bounds_[dim];
    point.context[dim] = std::min(rng.uniform(low, high), high);
  }
  return point;
}

Task Aim::centre() const {
  if (space_->finite()) return space_->task(tasks_.at(tasks_.size() / 2));
  Task point;
  for (int dim = 0; dim < space_->dims; ++dim)
    point.context[dim] = 0.5F * (bounds_[dim][0] + bounds_[dim][1]);
  return point;
}

void Aim::start(const TaskSpace& space) {
  space_ = &space;
  set(Region());
}

bool Aim::set(const Task& task) {
  if (kind_ == AimKind::task && contains(task)) return false;
  const Span<const float> point(task.context.data(), space_->dims);
  set(space_->finite() ? Region::of({&task.index, 1}) : Region::between(point, point));
  return true;
}

bool Aim::set(const Region& region) {
  const std::uint32_t before = fingerprint();
  tasks_.clear();
  for (const int task : region.tasks) tasks_.set(task, true);
  for (int task = 0; task < space_->tasks && region.tasks.empty(); ++task)
    tasks_.set(task, holds_instance(region, *space_, task));
  for (int dim = 0; dim < space_->dims && !space_->finite(); ++dim) {
    bounds_[dim] = region.empty() ? Interval{space_->low[dim], space_->high[dim]}
                                  : Interval{region.low[dim], region.high[dim]};
  }
  survey();
  return fingerprint() != before;
}

void Aim::survey() {
  const int members = tasks_.size();
  for (int rank = 0; rank < members && space_->dims > 0; ++rank) {
    const Span<const float> context = space_->contexts.row(tasks_.at(rank), space_->dims);
    for (int dim = 0; dim < space_->dims; ++dim) {
      auto& [low, high] = bounds_[dim];
      low = rank == 0 ? context[dim] : std::min(low, context[dim]);
      high = rank == 0 ? context[dim] : std::max(high, context[dim]);
    }
  }
  bool single = members <= 1;
  bool whole = members == space_->tasks;
  for (int dim = 0; dim < space_->dims; ++dim) {
    single = single && bounds_[dim][0] == bounds_[dim][1];
    whole = whole && bounds_[dim] == Interval{space_->low[dim], space_->high[dim]};
  }
  kind_ = single ? AimKind::task : whole ? AimKind::whole_space : AimKind::region;
}

std::uint32_t Aim::fingerprint() const {
  std::uint32_t sum = 0;
  if (kind_ == AimKind::whole_space) return sum;
  const int members = tasks_.size();
  for (int rank = 0; rank < members; ++rank) sum = scramble(sum + 1 + tasks_.at(rank));
  for (int dim = 0; dim < space_->dims && !space_->finite(); ++dim) {
    for (const float bound : bounds_[dim]) sum = scramble(sum + 1 + float_bits(bound));
  }
  return sum;
}

void Aim::fields(Archive& archive) {
  bool everything = kind_ == AimKind::whole_space;
  const bool whole = archive.field(everything);
  int others = 0;
  const int kept = archive.rows(space_->tasks, [&](int task) {
    bool member = tasks_.contains(task);
    others += archive.field(member) ? 0 : 1;
    if (archive.loading()) tasks_.set(task, member);
  });
  archive.expect(whole || !space_->finite() || others < kept);
  for (int dim = 0; dim < space_->dims && !space_->finite(); ++dim) {
    const float low = archive.field(bounds_[dim][0]);
    const float high = archive.field(bounds_[dim][1]);
    archive.expect(whole || (space_->low[dim] <= low && low <= high && high <= space_->high[dim]));
  }
  if (!archive.loading()) return;
  for (int task = kept; task < space_->tasks; ++task) tasks_.set(task, false);
  if (whole) set(Region());
  survey();
}

}  // namespace rung
