// The base of teachers that take nearby tasks to be alike. It gives them tasks as points of the
// unit box, results that keep their meaning while the range of returns moves, and a pool to draw
// lessons from.
#pragma once

#include "rung/teach/rule.hpp"
#include "rung/teach/task_samples.hpp"

namespace rung {

// Points to draw lessons from. Each one's value is its weight.
struct TaskPool {
  TaskSamples points;
  Span<int> tasks;  // In a finite space, the task that each point stands for.

  constexpr TaskPool() = default;
  constexpr TaskPool(Arena& arena, int capacity, const SpaceShape& shape)
      : points(arena, capacity, shape), tasks(arena.take<int>(shape.finite() ? capacity : 0)) {}
};

inline constexpr Setting kEasySetting{
    "easy", -kMaxMagnitude, kMaxMagnitude,
    "an easy task's context, or its number if it has none; by default random tasks find one"};

// The search for easy tasks, among the results of uniformly random ones.
struct EasySearch {
  static constexpr int kTrials = 128;

  TaskSamples trials;
  TaskSamples found;  // Empty until they are known. The first is the best guess.
  Span<float> scratch;

  constexpr EasySearch() = default;
  constexpr EasySearch(Arena& arena, int wanted, const SpaceShape& shape)
      : trials(arena, kTrials, shape),
        found(arena, wanted, shape),
        scratch(arena.take<float>(2 * kTrials)) {}

  bool done() const { return found.size() > 0; }
};

class SpatialTeacher : public Teacher {
 protected:
  ~SpatialTeacher() = default;

  int width() const { return point_width(space()); }
  // The length of the unit box's diagonal.
  float diagonal() const;
  float distance(const UnitPoint& from, const UnitPoint& to) const;
  UnitPoint point_of(const Task& task) const;
  // The allowed task that is nearest.
  Task task_at(const UnitPoint& point) const;
  // The same for a lesson in a box. A point on or past one of the operator's limits is scattered
  // inside it, by as much as it overshoots, so that lessons do not pile up on the edge.
  Task lesson_task_at(UnitPoint point, Rng& rng) const;
  int allowed_task_near(int task) const;
  // Moves a point to within the operator's limits.
  void clip(UnitPoint& point) const;

  // What to store of a result: its success, or its return while no success has been reported.
  static float value_of(const Result& result) {
    return result.from_return ? result.total_return : result.success;
  }
  // A stored value, or a mean of some, as a success from 0 to 1.
  float success_of(float value) const;
  // Call it for each result. True if the values stored so far are of the other kind.
  bool changes_meaning(const Result& result);
  void forget_meaning() { from_return_ = judge().from_return(); }
  // With many environments, a short history would hold only a part of one round of episodes, and
  // those that ended together. This picks about `per_round` lessons of each round, by number alone.
  bool is_sampled(const Result& result, int per_round) const;

  // For the setting `easy`. give_easy() is true if that changes what the search has found.
  static Status check_easy(const Numbers& easy, const TaskSpace& space);
  bool give_easy(EasySearch& search, const Numbers& easy) const;
  // Call it for each result, in place of changes_meaning(). `is_trial` says that the task was a
  // uniform choice. True if the search has just ended.
  bool seek_easy(EasySearch& search, const Lesson& lesson, const Result& result, bool is_trial);

  // Sets entry `index` of a pool, or adds one if that is the pool's size.
  void place(TaskPool& pool, int index, const UnitPoint& point, float weight) const;
  void place(TaskPool& pool, int index, const Task& task, float weight) const;
  // By the pool's weights, but for a share of uniform choices. If the operator has ruled out all
  // of the pool, every choice is uniform.
  Lesson draw_from(const TaskPool& pool, float uniform_share, Rng& rng) const;
  void weigh_pool(const TaskPool& pool, float uniform_share, Span<float> weights) const;

  // These two keep what they can when the number of tasks has changed. The first returns the
  // pool's stored size.
  int pool_fields(Archive& archive, TaskPool& pool) const;
  void task_list_fields(Archive& archive, Span<int> tasks) const;
  // List it last. If the space's bounds have changed it moves the samples to match, and if the aim
  // has, it calls on_aim().
  void spatial_fields(Archive& archive, std::initializer_list<TaskSamples*> all);

 private:
  void pick_easiest(EasySearch& search);
  std::uint32_t aim_mark() const;
  float allowed_weight(const TaskPool& pool, int index) const;
  float allowed_total(const TaskPool& pool) const;

  bool from_return_ = true;
};

}  // namespace rung
