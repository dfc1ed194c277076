// PointMass (Klink et al., 2020): steer a mass through a gate in a wall to a goal behind it.
// The context is the gate's centre, the gate's width and the friction.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/rl/canvas.hpp"
#include "rung/rl/environment.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

class PointMass {
 public:
  static constexpr int kTimeLimit = 100;
  static constexpr Box<3> kBounds{{-4.0F, 0.5F, 0.0F}, {4.0F, 8.0F, 4.0F}};
  static constexpr Box<3> kHardBounds{{-4.0F, 0.5F, 0.0F}, {4.0F, 1.5F, 1.0F}};
  static constexpr std::array<float, 3> kHardTarget{2.5F, 0.5F, 0.0F};

  using Observation = Reals<7>;  // x, its velocity, y, its velocity; the context scaled to [-1, 1].
  using Action = Reals<2>;       // Forces.
  static constexpr Action kActionLow{-10.0F, -10.0F};
  static constexpr Action kActionHigh{10.0F, 10.0F};

  Observation reset(const Task& task, Rng& rng);
  Step<Observation> step(const Action& action, Rng& rng);
  static Observation start_observation(const Task& task);

  void draw(Canvas& canvas) const;
  void fields(Archive& archive);

 private:
  void start(const Task& task);
  // False if the mass hit the wall.
  bool substep(const Action& force, Rng& rng);
  Observation observe() const;

  Reals<2> position_{};
  Reals<2> velocity_{};
  Reals<3> context_{};
  int steps_ = 0;
};

}  // namespace rung
