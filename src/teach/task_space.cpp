#include "rung/teach/task_space.hpp"

#include "rung/core/finite.hpp"

namespace rung {

Status SpaceShape::check() const {
  RUNG_TRY(require(finite() ? tasks >= 1 && tasks <= kMaxTasks : tasks == 0, Code::out_of_range,
                   "the number of tasks (1 to 1,000,000)"));
  return require(kind == SpaceKind::discrete ? dims == 0 : dims >= 1 && dims <= kMaxTaskDims,
                 Code::out_of_range, "the number of task dimensions (1 to 32)");
}

Status TaskSpace::check() const {
  RUNG_TRY(SpaceShape::check());
  if (kind == SpaceKind::instances) {
    RUNG_TRY(require(contexts.size() == tasks * dims, Code::wrong_size, "the list of contexts"));
    return require(all_usable(contexts), Code::not_finite, "an instance's context");
  }
  RUNG_TRY(require(low.size() == dims && high.size() == dims, Code::wrong_size, "a box's bound"));
  RUNG_TRY(require(all_usable(low) && all_usable(high), Code::not_finite, "a box's bound"));
  for (int dim = 0; dim < dims; ++dim) {
    RUNG_TRY(require(low[dim] <= high[dim], Code::out_of_range, "a box's low bound"));
  }
  return {};
}

bool TaskSpace::contains(const Task& candidate) const {
  if (finite()) return candidate.index >= 0 && candidate.index < tasks;
  for (int dim = 0; dim < dims; ++dim) {
    if (!is_within(candidate.context[dim], low[dim], high[dim])) return false;
  }
  return true;
}

Task TaskSpace::task(int index) const {
  Task result = Task::at(contexts.row(index, dims));
  result.index = index;
  return result;
}

}  // namespace rung
