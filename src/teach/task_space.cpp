#include "rung/teach/task_space.hpp"

#include <algorithm>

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

Task TaskSpace::random_task(Rng& rng) const {
  if (finite()) return task(rng.below(tasks));
  Task point;
  for (int dim = 0; dim < dims; ++dim)
    point.context[dim] = std::min(from_unit(dim, rng.uniform()), high[dim]);
  return point;
}

TaskSpace TaskSpace::with_own_bounds(Span<float> lowest, Span<float> highest) const {
  lowest.copy_from(kind == SpaceKind::instances ? contexts.first(dims) : low);
  highest.copy_from(kind == SpaceKind::instances ? contexts.first(dims) : high);
  for (int i = 0; i < contexts.size(); ++i) {
    lowest[i % dims] = std::min(lowest[i % dims], contexts[i]);
    highest[i % dims] = std::max(highest[i % dims], contexts[i]);
  }
  return {*this, lowest, highest, contexts};
}

}  // namespace rung
