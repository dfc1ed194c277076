// What the learner should become good at: the whole space, one task, or a region.
#pragma once

#include "rung/teach/limits.hpp"

namespace rung {

// Part of a task space: bounds on the contexts of a box or of instances, or a list of a finite
// space's tasks. A teacher copies it, so the lists need only last until the call returns.
struct Region {
  Span<const float> low{};
  Span<const float> high{};
  Span<const int> tasks{};

  static constexpr Region between(Span<const float> lowest, Span<const float> highest) {
    return {lowest, highest, {}};
  }
  static constexpr Region of(Span<const int> listed) { return {{}, {}, listed}; }

  // An empty region stands for none.
  constexpr bool empty() const { return low.empty() && high.empty() && tasks.empty(); }
  // Refuses a region that does not fit the space, or holds none of its tasks.
  Status check(const TaskSpace& space) const;
};

enum class AimKind : std::uint8_t { whole_space, task, region };

// It knows nothing of the operator's limits: what it draws may be ruled out.
class Aim {
 public:
  constexpr Aim() = default;
  constexpr Aim(Arena& arena, const SpaceShape& shape)
      : tasks_(arena, shape.tasks), bounds_(arena.take<Interval>(shape.dims)) {}

  // A region that holds only one task is of the kind `task`.
  AimKind kind() const { return kind_; }
  bool contains(const Task& task) const;
  // A uniform choice.
  Task draw(Rng& rng) const;
  // The smallest interval of a dimension that holds all of the aim.
  Interval bounds(int dim) const { return bounds_[dim]; }
  // The one task, or the middle of a box's region, or the middle member of a set.
  Task centre() const;
  // The members, in a finite space.
  const TaskSet& tasks() const { return tasks_; }

  // Aims at the whole space, which must outlive this.
  void start(const TaskSpace& space);
  // These take what has been checked, and say whether the aim has changed.
  bool set(const Task& task);
  bool set(const Region& region);

  // The same for aims with the same tasks, and 0 for the whole space.
  std::uint32_t fingerprint() const;
  void fields(Archive& archive);

 private:
  // Finds the kind, and the bounds of instances, from the members or the bounds of a box.
  void survey();

  const TaskSpace* space_ = nullptr;
  TaskSet tasks_;
  Span<Interval> bounds_;
  AimKind kind_ = AimKind::whole_space;
};

// Refuses a target that is not one of the space's tasks, as an index is not in a box. An instance
// may be named by its index or by its exact context; `found` then has both.
Status find_target(const TaskSpace& space, const Task& target, Task& found);

}  // namespace rung
