// What a teacher chooses and an environment runs.
#pragma once

#include <array>
#include <initializer_list>
#include <type_traits>

#include "rung/core/span.hpp"

namespace rung {

inline constexpr int kMaxTaskDims = 32;

// A discrete task has an index, a task in a box has a context, and an instance has both.
struct Task {
  int index = 0;
  std::array<float, kMaxTaskDims> context{};

  constexpr Task() = default;
  constexpr Task(int task_index) : index(task_index) {}
  // A real number is not an index. For a point of a box, write Task::at({2.5F}).
  template <class Real, class = std::enable_if_t<std::is_floating_point_v<Real>>>
  Task(Real point) = delete;

  // The task at a point of a box. Values past kMaxTaskDims are not kept.
  static constexpr Task at(Span<const float> point) {
    Task task;
    for (int i = 0; i < point.size() && i < kMaxTaskDims; ++i) task.context[i] = point[i];
    return task;
  }
  static constexpr Task at(std::initializer_list<float> point) {
    return at(Span<const float>(point));
  }
};

}  // namespace rung
