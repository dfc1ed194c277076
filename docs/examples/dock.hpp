// A small robot task with its own task set.
#pragma once

#include <cmath>

#include "rung/rung.hpp"
#include "rung/train/problem.hpp"

// A wheeled robot must drive down an aisle, turn round and reverse into its dock. It is paid only
// then, and touching a wall ends the episode. Lower tasks start nearer, and already turned.
struct Dock {
  static constexpr int kTasks = 6;
  using Observation = rung::Reals<4>;
  using Action = rung::Choice<4>;  // Turn left, turn right, drive, reverse.

  Observation reset(const rung::Task& task, rung::Rng& rng) {
    const auto level = static_cast<float>(task.index);
    x = 0.1F + 0.08F * level * level;
    y = rng.uniform(-0.04F, 0.04F) * level;
    heading = 3.14F - rng.uniform(0.5F, 0.63F) * level;
    steps = 0;
    return observe();
  }

  rung::Step<Observation> step(const Action& action, rung::Rng& rng) {
    const float drive = action.index == 2 ? 0.1F : action.index == 3 ? -0.05F : 0.0F;
    heading += (action.index == 0 ? 0.3F : action.index == 1 ? -0.3F : 0.0F) + 0.03F * rng.normal();
    x -= drive * std::cos(heading);
    y += drive * std::sin(heading);
    const bool docked = x < 0.0F && std::abs(y) < 0.06F && std::cos(heading) < -0.9F;
    const bool ended = x < 0.0F || std::abs(y) > 0.4F;
    return {observe(), docked ? 1.0F : 0.0F, ended, ++steps >= 80, docked};
  }

  Observation observe() const { return {x, 5.0F * y, std::cos(heading), std::sin(heading)}; }

  // Optional: with these, a resumed run continues mid-episode, and `play` shows a picture.
  void fields(rung::Archive& archive) {
    for (float* value : {&x, &y, &heading}) archive.field(*value);
    archive.field(steps, 0, 80);
  }
  void draw(rung::Canvas& canvas) const {
    canvas.view({-0.1F, -0.45F}, {2.4F, 0.45F});
    for (const float wall : {-0.42F, 0.42F})
      canvas.line({0.0F, wall}, {2.4F, wall}, 0.04F, rung::Ink::scenery);
    canvas.rectangle({-0.1F, -0.06F}, {0.0F, 0.06F}, rung::Ink::goal);
    const rung::Point nose{x - 0.12F * std::cos(heading), y + 0.12F * std::sin(heading)};
    canvas.line({x, y}, nose, 0.02F, rung::Ink::detail);
    canvas.circle({x, y}, 0.05F, rung::Ink::agent);
  }

  float x = 0.0F, y = 0.0F, heading = 0.0F;
  int steps = 0;
};

// The tasks, the learner, what counts as solved, and how long a lifetime may take.
inline rung::Problem dock_problem() {
  rung::Problem problem;
  problem.space = rung::TaskSpace::discrete(Dock::kTasks);
  problem.target = Dock::kTasks - 1;
  problem.shape.hidden = {32, 32};
  problem.shape.rollout_episodes = 8;
  problem.measure.every_episodes = 16;
  problem.measure.solved_score = 0.8F;
  problem.budget = {/*episodes=*/4000, /*steps=*/0, /*stop_when_solved=*/true};
  return problem;
}
