// The tasks that a teacher may choose from.
//
// TaskSpace describes them at run time. Discrete, Box and Instances do so with sizes that a
// template can read.
#pragma once

#include <array>
#include <cstdint>

#include "rung/core/random.hpp"
#include "rung/core/span.hpp"
#include "rung/core/status.hpp"
#include "rung/teach/lesson.hpp"

namespace rung {

inline constexpr int kMaxTasks = 1000000;

enum class SpaceKind : std::uint8_t { discrete, box, instances };

struct SpaceShape {
  SpaceKind kind = SpaceKind::discrete;
  int tasks = 0;  // 0 for a box.
  int dims = 0;   // 0 for discrete tasks.

  constexpr bool finite() const { return kind != SpaceKind::box; }
  Status check() const;
};

struct TaskSpace : SpaceShape {
  // A box's bounds, which a teacher copies. A teacher over instances shows their extent here.
  Span<const float> low;
  Span<const float> high;
  // Instances' contexts, a row each. They are not copied, so that they can stay in flash, and
  // must outlive the teacher.
  Span<const float> contexts;

  static constexpr TaskSpace discrete(int count) {
    return {{SpaceKind::discrete, count, 0}, {}, {}, {}};
  }
  static constexpr TaskSpace box(Span<const float> lowest, Span<const float> highest) {
    return {{SpaceKind::box, 0, lowest.size()}, lowest, highest, {}};
  }
  static constexpr TaskSpace instances(Span<const float> rows, int width) {
    return {{SpaceKind::instances, width > 0 ? rows.size() / width : 0, width}, {}, {}, rows};
  }

  Status check() const;
  // A finite space asks only for the index, and a box only for the context.
  bool contains(const Task& candidate) const;
  // Task `index` of a finite space, with its context if it has one.
  Task task(int index) const;
  // All the tasks of a finite space.
  TaskBatch batch() const { return {tasks, dims, contexts, {}, true}; }
  Task random_task(Rng& rng) const;
  // A copy whose bounds, or whose instances' extent, lie in the given lists of `dims` values.
  TaskSpace with_own_bounds(Span<float> lowest, Span<float> highest) const;

  // Between a context value and [0, 1] across the bounds. A dimension without extent is at 0.5.
  float to_unit(int dim, float value) const {
    const float width = high[dim] - low[dim];
    return width > 0.0F ? (value - low[dim]) / width : 0.5F;
  }
  float from_unit(int dim, float unit) const { return low[dim] + unit * (high[dim] - low[dim]); }

  // The instance nearest a point, among those that `eligible` accepts, with each dimension scaled
  // by the bounds.
  template <class Eligible>
  int nearest_instance(const Task& point, Eligible eligible) const {
    std::array<float, kMaxTaskDims> scales{};
    for (int dim = 0; dim < dims; ++dim)
      scales[dim] = high[dim] > low[dim] ? 1.0F / (high[dim] - low[dim]) : 0.0F;
    int nearest = -1;
    float least = 0.0F;
    for (int index = 0; index < tasks; ++index) {
      float distance = 0.0F;
      for (int dim = 0; dim < dims; ++dim) {
        const float gap = (contexts[index * dims + dim] - point.context[dim]) * scales[dim];
        distance += gap * gap;
      }
      if ((nearest >= 0 && distance >= least) || !eligible(index)) continue;
      nearest = index;
      least = distance;
    }
    return nearest;
  }
};

template <int Count>
struct Discrete {
  static constexpr SpaceShape kShape{SpaceKind::discrete, Count, 0};
  constexpr TaskSpace space() const { return TaskSpace::discrete(Count); }
};

template <int Dims>
struct Box {
  static constexpr SpaceShape kShape{SpaceKind::box, 0, Dims};
  std::array<float, Dims> low;
  std::array<float, Dims> high;
  constexpr TaskSpace space() const { return TaskSpace::box(low, high); }
};

// At most `Count` instances.
template <int Count, int Dims>
struct Instances {
  static constexpr SpaceShape kShape{SpaceKind::instances, Count, Dims};
  Span<const float> contexts;
  constexpr TaskSpace space() const { return TaskSpace::instances(contexts, Dims); }
};

}  // namespace rung
