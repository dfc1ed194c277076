// The operator's limits: which tasks of a finite space are allowed, or which part of a box.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/teach/lesson.hpp"
#include "rung/teach/task_set.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

// Two ends of one dimension, low and then high.
using Interval = std::array<float, 2>;

class Limits {
 public:
  constexpr Limits() = default;
  constexpr Limits(Arena& arena, const SpaceShape& shape)
      : allowed_(arena, shape.tasks),
        bounds_(arena.take<Interval>(shape.finite() ? 0 : shape.dims)) {}

  // Allows everything. The space must outlive this.
  void start(const TaskSpace& space);

  // The allowed tasks of a finite space. There is always at least one.
  constexpr const TaskSet& tasks() const { return allowed_; }
  // The allowed part of a dimension. For instances it is their whole extent.
  Interval bounds(int dim) const {
    return space_->finite() ? Interval{space_->low[dim], space_->high[dim]} : bounds_[dim];
  }
  bool permit(const Task& task) const;
  // Moves a point of a box to the nearest one that is allowed.
  void clip(Task& task) const;
  // A uniform choice among what is allowed, with its probability or density.
  Lesson draw(Rng& rng) const;

  Status allow(int task, bool permitted);
  Status confine(Span<const float> low, Span<const float> high);

  // The same for the same limits, and 0 for none. It takes O(N) in a finite space.
  std::uint32_t fingerprint() const;
  // A load gives new tasks, and ends of the box that were not confined, no limit.
  void fields(Archive& archive);
  void fields_of_format_1(Archive& archive, bool restore);

 private:
  const TaskSpace* space_ = nullptr;
  TaskSet allowed_;
  Span<Interval> bounds_;
};

}  // namespace rung
