// Small problems like those of the rivals' papers.
#pragma once

#include <cmath>

#include "rung/core/archive.hpp"
#include "rung/rl/environment.hpp"
#include "rung/train/problem.hpp"

namespace rung::rivals {

inline Problem small_problem(const TaskSpace& space, std::uint64_t steps) {
  Problem problem;
  problem.space = space;
  problem.shape.hidden = {32, 32};
  problem.shape.rollout_steps = 512;
  problem.learner.adam.learning_rate = 1e-3F;
  problem.learner.epochs = 4;
  problem.learner.entropy_weight = 0.01F;
  problem.measure.by_success = true;
  problem.measure.solved_score = 0.8F;
  problem.budget = {0, steps, true};
  return problem;
}

// Like the long hallway of the self-play paper, with a tabular learner: a chain of rooms, each with
// its own door to the exit's side. The other doors lead away. A task is the room to start in.
struct Hallway {
  static constexpr int kRooms = 25;
  static constexpr int kDoors = 3;
  static constexpr int kTimeLimit = 30;
  using Observation = Symbols<1, kRooms + 1>;
  using Action = Choice<kDoors>;

  static Problem problem() {
    Problem made = small_problem(TaskSpace::discrete(kRooms), 300000);
    made.target = kRooms - 1;
    return made;
  }

  Observation reset(const Task& task, Rng& /*rng*/) {
    distance = task.index + 1;
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const int way_out = distance * distance / 2 % kDoors;
    distance = std::min(distance + (action.index == way_out ? -1 : 1), kRooms);
    const bool out = distance == 0;
    return {observe(), out ? 1.0F : 0.0F, out, ++steps == kTimeLimit, out};
  }
  Observation observe() const { return {{static_cast<std::uint8_t>(distance)}}; }
  // Alice starts beside the exit, and Bob must undo her walk.
  static Task self_play_start() { return 0; }
  Task task_here() const { return std::max(distance - 1, 0); }
  void fields(Archive& archive) {
    archive.field(distance, 0, kRooms);
    archive.field(steps, 0, kTimeLimit);
  }

  int distance = 1;
  int steps = 0;
};

// Like the sparse goal reaching of the CURROT and ProCuRL papers: walk from the centre to within a
// tolerance of a goal, for a reward only there. A task is the goal and the tolerance.
struct Reach {
  static constexpr Box<3> kTasks{{-9.0F, -9.0F, 0.3F}, {9.0F, 9.0F, 6.0F}};
  static constexpr int kTimeLimit = 40;
  using Observation = Reals<5>;
  using Action = Reals<2>;

  static Problem problem() {
    Problem made = small_problem(kTasks.space(), 200000);
    made.target = Task::at({7.0F, -6.0F, 0.3F});
    return made;
  }

  Observation reset(const Task& task, Rng& /*rng*/) {
    state = {0.0F, 0.0F, task.context[0], task.context[1], task.context[2]};
    steps = 0;
    return state;
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    for (int axis = 0; axis < 2; ++axis)
      state[axis] += 0.5F * std::clamp(action[axis], -1.0F, 1.0F);
    const bool there = std::hypot(state[0] - state[2], state[1] - state[3]) <= state[4];
    return {state, there ? 1.0F : 0.0F, there, ++steps == kTimeLimit, there};
  }
  // Bob must repeat Alice's walk.
  Task task_here() const { return Task::at({state[0], state[1], state[4]}); }
  void fields(Archive& archive) {
    archive.array(state);
    archive.field(steps, 0, kTimeLimit);
  }

  Observation state{};
  int steps = 0;
};

}  // namespace rung::rivals
