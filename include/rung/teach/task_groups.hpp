// The few groups of tasks that mmacl reasons about, so that its model has one size for any space.
//
// Up to 16 tasks are each a group of their own. Any other space is cut into 8 cells: by index if
// the tasks are discrete, and otherwise by halving the first three dimensions in turn. The target
// then leaves its cell and is a ninth group.
#pragma once

#include "rung/teach/task_space.hpp"

namespace rung {

class TaskGroups {
 public:
  static constexpr int kMostGroups = 16;
  static constexpr int kCells = 8;

  static constexpr bool one_each(const SpaceShape& shape) {
    return shape.finite() && shape.tasks <= kMostGroups;
  }
  static constexpr int count(const SpaceShape& shape) {
    return one_each(shape) ? shape.tasks : kCells + 1;
  }
  // A model has a rule for each cell that a target can lie in, and one for having no target.
  static constexpr int rules(const SpaceShape& shape) {
    return (one_each(shape) ? shape.tasks : kCells) + 1;
  }

  // Both must outlive this. `target` may be null.
  TaskGroups(const TaskSpace& space, const Task* target) : space_(space), target_(target) {}

  int group_of(const Task& task) const;
  int rule() const { return target_ != nullptr ? cell_of(*target_) : rules(space_) - 1; }
  // One side of a box's cell, in [0, 1].
  std::array<float, 2> cell_extent(int cell, int dim) const;

 private:
  int cell_of(const Task& task) const;

  const TaskSpace& space_;
  const Task* target_;
};

}  // namespace rung
