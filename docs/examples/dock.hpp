// A small robot task with its own task set.
#pragma once

#include <cmath>

#include "rung/rung.hpp"

// A wheeled robot must drive down an aisle into its dock, and is paid only when it arrives.
// Touching a wall ends the episode. Higher tasks start farther away, and more crooked.
struct Dock {
  static constexpr int kTasks = 6;
  using Observation = rung::Reals<4>;
  using Action = rung::Choice<3>;  // Turn left, drive, turn right.

  Observation reset(const rung::Task& task, rung::Rng& rng) {
    const auto level = static_cast<float>(task.index);
    x = 0.15F + 0.1F * level * level;
    y = rng.uniform(-0.05F, 0.05F) * level;
    heading = rng.uniform(-0.6F, 0.6F) * level;
    steps = 0;
    return observe();
  }

  rung::Step<Observation> step(const Action& action, rung::Rng& rng) {
    heading += 0.4F * static_cast<float>(1 - action.index) + rng.uniform(-0.05F, 0.05F);
    x -= action.index == 1 ? 0.1F * std::cos(heading) : 0.0F;
    y += action.index == 1 ? 0.1F * std::sin(heading) : 0.0F;
    const bool docked = x < 0.0F && std::abs(y) < 0.1F;
    const bool ended = x < 0.0F || std::abs(y) > 0.4F;
    return {observe(), docked ? 1.0F : 0.0F, ended, ++steps >= 80, docked};
  }

  Observation observe() const { return {x, 5.0F * y, std::cos(heading), std::sin(heading)}; }
  float x = 0.0F, y = 0.0F, heading = 0.0F;
  int steps = 0;
};
