// Gymnasium's Pendulum: swing a weak pendulum up and keep it there. It has one task.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/rl/canvas.hpp"
#include "rung/rl/environment.hpp"

namespace rung {

class Pendulum {
 public:
  static constexpr int kTimeLimit = 200;

  using Observation = Reals<3>;  // cos, sin, angular velocity
  using Action = Reals<1>;       // Torque.
  static constexpr Action kActionLow{-2.0F};
  static constexpr Action kActionHigh{2.0F};

  Observation reset(const Task& task, Rng& rng);
  // The angle is 0 upright, and within +-pi.
  Observation reset_at(float angle, float velocity);
  Step<Observation> step(const Action& action, Rng& rng);
  // Hanging at rest.
  static Observation start_observation(const Task& /*task*/) { return {-1.0F, 0.0F, 0.0F}; }

  void draw(Canvas& canvas) const;
  void fields(Archive& archive);

 private:
  Observation observe();

  float angle_ = 0.0F;
  float sine_ = 0.0F;
  float velocity_ = 0.0F;
  int steps_ = 0;
};

}  // namespace rung
