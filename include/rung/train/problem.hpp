// What a lifetime is: the tasks, the learner, how it is measured and how long it may take.
#pragma once

#include "rung/rl/ppo_settings.hpp"
#include "rung/teach/aim.hpp"
#include "rung/train/evaluation.hpp"

namespace rung {

struct Measure {
  int every_episodes = 0;  // 0 counts updates instead.
  int every_updates = 1;
  Trial trial;                         // Its episodes are shared among the measured tasks.
  float solved_score = kMaxMagnitude;  // The first score that reaches it solves the lifetime.
  bool by_success = false;             // The score is the success rate, not the mean return.
};

// A lifetime ends at whichever limit comes first. 0 sets none.
struct Budget {
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  bool stop_when_solved = false;
};

// Teachers aim at the target, or the region, or with neither at the whole space. Tasks spread over
// that aim are measured, unless the problem lists tests.
struct Problem {
  TaskSpace space;
  std::optional<Task> target;
  // Contexts, a row each, that are measured in place of the target. No teacher sees them.
  Span<const float> test_contexts;
  PpoShape shape;
  PpoConfig learner;
  Measure measure;
  Budget budget;
  // Like test_contexts, as the numbers of tasks in a finite space.
  Span<const int> test_tasks;
  Region region;  // In place of a target. Its lists must outlive the lifetime.

  bool measures_target() const { return target && test_contexts.empty() && test_tasks.empty(); }
  // Makes one task both the teacher's target and what is measured.
  void aim_at(const Task& task) {
    target = task;
    test_contexts = {};
    test_tasks = {};
    region = {};
  }
};

}  // namespace rung
