// The plain values that pass between a teacher and a training loop.
#pragma once

#include <cstdint>
#include <optional>

#include "rung/core/signals.hpp"
#include "rung/core/span.hpp"
#include "rung/core/status.hpp"
#include "rung/core/task.hpp"

namespace rung {

// One episode's assignment. Keep it with the episode, and hand it back unchanged.
struct Lesson {
  static constexpr int kNoOrigin = -1;

  Task task;
  // Names the lesson, and is never 0. It counts from 1, except that plr and accel also put the
  // level in its upper bits, because a learner's scores come back with nothing but this number.
  std::uint64_t serial = 0;
  // With which the task was chosen. In a box it is a density, or 0 if the teacher has none.
  float probability = 0.0F;
  // Which part of the teacher chose the task, such as manual's stage or adr's pinned bound.
  int origin = kNoOrigin;
};

// How one episode went. Teachers work with the return alone if `success` is never set.
struct Episode {
  float total_return = 0.0F;
  bool success = false;  // As the environment defines it.
  int steps = 0;
  // A partial success from 0 to 1, such as the share of a path that was walked. If it is given,
  // teachers read it in place of `success`.
  std::optional<float> grade{};

  void add(float reward, bool succeeded) {
    total_return += reward;
    success = success || succeeded;
    if (steps < 0x7FFFFFFF) ++steps;
  }
};

// Results that lie in some other form, such as a column for each field.
class ResultBatch {
 public:
  virtual int size() const = 0;
  virtual Lesson lesson(int place) const = 0;
  virtual Episode episode(int place) const = 0;

 protected:
  ~ResultBatch() = default;
};

// Many tasks, stored no wider than they need.
struct TaskBatch {
  int count = 0;
  int dims = 0;
  Span<const float> contexts;  // A row of `dims` values for each task.
  Span<const int> indices;     // Of a finite space's tasks. Empty stands for 0 to count - 1.
  bool finite = true;          // Tasks of a box have no index.

  int index(int place) const { return !finite ? 0 : indices.empty() ? place : indices[place]; }
  Task task(int place) const {
    Task made = Task::at(contexts.row(place, dims));
    made.index = index(place);
    return made;
  }
};

// Gives the value that the learner expects at the start of a task. Either function will do. The
// second suits a critic that is slow to call, as one on a GPU: a teacher calls it once an update.
struct Critic {
  void* context = nullptr;
  float (*start_value)(void* context, const Task& task) = nullptr;
  void (*start_values)(void* context, const TaskBatch& tasks, Span<float> values) = nullptr;

  // `function` maps a task to a float, and must outlive the critic.
  template <class Function>
  static Critic of(Function& function) {
    return {&function, [](void* erased, const Task& task) -> float {
              return (*static_cast<Function*>(erased))(task);
            }};
  }
  // `function` takes (const TaskBatch&, Span<float> values), and must outlive the critic.
  template <class Function>
  static Critic of_batches(Function& function) {
    return {&function, nullptr, [](void* erased, const TaskBatch& tasks, Span<float> values) {
              (*static_cast<Function*>(erased))(tasks, values);
            }};
  }

  bool given() const { return start_value != nullptr || start_values != nullptr; }
  // Fills in a value for each task. Refuses values that are not finite.
  Status ask(const TaskBatch& tasks, Span<float> values) const;
};

// A summary of where a policy goes on the target, and what it does there.
using TrajectoryEncoding = std::array<float, 16>;

// What a learner can tell after an update. Leave out what the teacher does not need.
struct Report {
  std::optional<Losses> losses;
  std::optional<Span<const LessonScore>> scores;  // Of the lessons that ended in this update.
  Critic critic;
  // When Teacher::wanted_trajectories() is above 0.
  std::optional<TrajectoryEncoding> trajectories;
};

// What a teacher cannot do without.
struct Needs {
  bool target = false;  // One task, or a region.
  bool losses = false;
  bool scores = false;
  bool critic = false;
};
inline constexpr Needs kNeedsTarget{true, false, false, false};
inline constexpr Needs kNeedsScores{false, false, true, false};
inline constexpr Needs kNeedsCritic{false, false, false, true};

// Refuses a number that is NaN, infinite, huge or out of its range.
Status check_episode(const Episode& episode);
// The same for a report, which must also hold what the teacher needs.
Status check_report(const Report& report, const Needs& needs);

}  // namespace rung
