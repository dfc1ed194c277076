// A family of problems. A seed turns it into one problem, in two steps: the family draws a
// Blueprint (physics, learner and tasks, in the environment's own terms), and a Disguise decides
// how a teacher gets to see those tasks.
//
//   Blueprint draw_reach(Rng& rng) {
//     Blueprint plan = blueprint(Reach{rng.uniform(0.5F, 1.5F)});
//     plan.dimensions = {{/*low=*/0, /*high=*/2, /*easiest=*/0, /*target=*/1.8F}};
//     plan.problem.budget.steps = 100000;
//     ...
//   }
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "rung/host/simulation.hpp"

namespace rung::suite {

// How the tasks are offered. A ladder is discrete tasks from the easiest to the target, in that
// order or the reverse. A jumble is discrete tasks in no order.
enum class Form : std::uint8_t { box, instances, ladder, jumble };

// What is measured: one task, the tasks near it, or all that are not decoys.
enum class Goal : std::uint8_t { target, region, whole };

struct Dimension {
  float low;
  float high;
  float easiest;
  float target;
};

// Decoys teach nothing. The learner sees a blank observation for `steps` steps, and is then paid
// `won` (a free task), `lost` (an impossible one), or either by the toss of a coin.
struct Decoys {
  float chance = 0.3F;  // That a problem has any.
  int steps = 30;
  float lost = 0.0F;
  float won = 1.0F;
};

class Disguise;

struct Blueprint {
  // The learner, the measure and the budget. The tasks and the target come from what follows.
  Problem problem;
  std::function<host::Simulator(std::shared_ptr<const Disguise>)> simulator;

  // The environment reads a context with these dimensions. If there are none, it reads an index
  // below `count`, of which `target_index` is the target.
  std::vector<Dimension> dimensions;
  int count = 64;  // Of the tasks in a finite form, without decoys.
  int target_index = 0;

  Form form = Form::box;
  Goal goal = Goal::target;
  float region_depth = 0.3F;  // The share of each dimension's range that a region spans.
  int most_idle_dimensions = 2;
  // Above 1, each dimension gets hard sooner, so that less of the box is easy.
  float steepness = 1.0F;
  bool reports_success = true;
  Decoys decoys;
  float return_noise = 0.0F;  // The sd of luck that is added to each episode's last reward.

  // For the family's own schedule: a task, in the environment's terms, at a level from 0 to 1. If
  // it is empty, the route is the straight line from the easiest task to the goal.
  std::function<Task(float level, Rng& rng)> route;
};

struct Family {
  const char* name;
  const char* summary;
  Blueprint (*draw)(Rng& rng);
};

// The general model is fitted on the first list. It never meets the second.
const std::vector<Family>& training_families();
const std::vector<Family>& held_out_families();

// One problem, ready for host::Run.
struct DrawnProblem {
  Problem problem;
  host::Simulator simulator;
  std::shared_ptr<const Disguise> disguise;  // Holds the numbers that `problem` points to.
};

DrawnProblem draw_problem(Blueprint plan, Rng& rng);
DrawnProblem draw_problem(const Family& family, std::uint64_t seed);

}  // namespace rung::suite
