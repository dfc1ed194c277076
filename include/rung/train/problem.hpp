// What a lifetime is: the tasks, the learner, how it is measured and how long it may take.
#pragma once

#include "rung/rl/ppo_settings.hpp"
#include "rung/teach/task_space.hpp"
#include "rung/train/evaluation.hpp"

namespace rung {

struct Measure {
  int every_episodes = 0;  // 0 counts updates instead.
  int every_updates = 1;
  Trial trial;                         // On the target, or on each test instance.
  float solved_score = kMaxMagnitude;  // The first mean return that reaches it solves the lifetime.
};

// A lifetime ends at whichever limit comes first. 0 sets none.
struct Budget {
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  bool stop_when_solved = false;
};

struct Problem {
  TaskSpace space;
  std::optional<Task> target;
  // Contexts, a row each, that are measured in place of the target. No teacher sees them.
  Span<const float> test_contexts;
  PpoShape shape;
  PpoConfig learner;
  Measure measure;
  Budget budget;
};

}  // namespace rung
