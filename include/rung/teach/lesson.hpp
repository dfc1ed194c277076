// The plain values that pass between a teacher and a training loop.
#pragma once

#include <cstdint>
#include <optional>

#include "rung/core/signals.hpp"
#include "rung/core/span.hpp"
#include "rung/core/task.hpp"

namespace rung {

// One episode's assignment. Keep it with the episode, and hand it back unchanged.
struct Lesson {
  Task task;
  std::uint64_t serial = 0;  // Counts from 1.
  // With which the task was chosen. In a box it is a density, or 0 if the teacher has none.
  float probability = 0.0F;
  // What the teacher needs back, such as a buffer slot and the bound that it stood at.
  int slot = -1;
  float note = 0.0F;
};

struct Episode {
  float total_return = 0.0F;
  bool success = false;  // As the environment defines it.
  int steps = 0;

  void add(float reward, bool succeeded) {
    total_return += reward;
    success = success || succeeded;
    if (steps < 0x7FFFFFFF) ++steps;
  }
};

// Gives the value that the learner expects at the start of a task.
struct Critic {
  void* context = nullptr;
  float (*start_value)(void* context, const Task& task) = nullptr;

  // `function` maps a task to a float, and must outlive the critic.
  template <class Function>
  static Critic of(Function& function) {
    return {&function, [](void* erased, const Task& task) -> float {
              return (*static_cast<Function*>(erased))(task);
            }};
  }
  float operator()(const Task& task) const { return start_value(context, task); }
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
  bool target = false;
  bool losses = false;
  bool scores = false;
  bool critic = false;
};
inline constexpr Needs kNeedsScores{false, false, true, false};
inline constexpr Needs kNeedsCritic{false, false, false, true};

}  // namespace rung
