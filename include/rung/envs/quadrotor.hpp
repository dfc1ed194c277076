// A Crazyflie must recover from a throw and hover at the origin, by its four rotor commands. The
// constants are those of RLtools' "Learning to Fly", with one motor lag in place of two.
//
// A task is the throw and the load: the tilt in radians, the distance in metres, the speed in
// metres a second, and a factor on the mass. docs/environments.md has the equations.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/rl/canvas.hpp"
#include "rung/rl/environment.hpp"
#include "rung/teach/task_space.hpp"
#include "rung/train/problem.hpp"

namespace rung {

class Quadrotor {
 public:
  static constexpr int kTimeLimit = 400;
  static constexpr float kRightAngle = 1.57079633F;
  static constexpr Box<4> kBounds{{0.0F, 0.0F, 0.0F, 0.8F}, {kRightAngle, 1.0F, 1.0F, 1.2F}};
  static constexpr std::array<float, 4> kTarget{kRightAngle, 1.0F, 1.0F, 1.1F};
  static constexpr std::array<float, 4> kCalmTask{0.3F, 0.5F, 0.3F, 1.0F};

  // The position, the rotation matrix by rows, the velocity, the body rates and the rotors.
  using Observation = Reals<22>;
  using Action = Reals<4>;  // 0 is a little above hovering.
  static constexpr Action kActionLow{-1.6F, -1.6F, -1.6F, -1.6F};
  static constexpr Action kActionHigh{0.4F, 0.4F, 0.4F, 0.4F};

  Observation reset(const Task& task, Rng& rng);
  Step<Observation> step(const Action& action, Rng& rng);
  // One start of the task, the same at every call.
  static Observation start_observation(const Task& task);

  // A damaged quadrotor's first rotor gives a fifth less thrust.
  void set_damaged(bool damaged) { damaged_ = damaged; }

  // From the side.
  void draw(Canvas& canvas) const;
  void fields(Archive& archive);

 private:
  Observation observe() const;

  Reals<3> position_{};
  Reals<3> velocity_{};
  Reals<4> attitude_{0.0F, 0.0F, 0.0F, 1.0F};  // A quaternion: x, y, z, w.
  Reals<3> body_rates_{};
  Reals<4> rotors_{};
  float mass_factor_ = 1.0F;
  int steps_ = 0;
  bool damaged_ = false;
};

// The learner, measure and budget of its published results.
Problem quadrotor_problem();

}  // namespace rung
