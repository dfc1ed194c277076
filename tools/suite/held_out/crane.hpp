// A gantry crane must bring a swinging load over its mark and keep it still. Each step costs less
// the nearer and calmer the load is, and success is never reported.
#pragma once

#include <algorithm>
#include <cmath>

#include "rung/math/trigonometry.hpp"
#include "rung/rl/environment.hpp"

namespace rung::suite {

class Crane {
 public:
  // The way to go, the rope's length, the load's mass over the trolley's, and the first sway.
  enum Dimension { kTravel, kRope, kLoad, kSway };

  using Observation = Reals<6>;
  using Action = Reals<1>;

  float drive = 2.5F;  // The most that the motor accelerates the bare trolley by.
  float drag = 0.2F;
  float cost = 0.1F;  // The most that a step can cost.

  Observation reset(const Task& task, Rng& rng) {
    x_ = -task.context[kTravel];
    rope_ = task.context[kRope];
    load_ = task.context[kLoad];
    sway_ = task.context[kSway] + rng.uniform(-0.02F, 0.02F);
    speed_ = sway_rate_ = 0.0F;
    steps_ = 0;
    return observe();
  }

  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    constexpr float kSeconds = 0.075F;
    constexpr float kGravity = 9.8F;
    const float force = drive * std::clamp(action[0], -1.0F, 1.0F);
    for (int substep = 0; substep < 2; ++substep) {
      const auto [sine, cosine] = sine_cosine(sway_);
      const float pull = load_ * sine * (kGravity * cosine + rope_ * sway_rate_ * sway_rate_);
      const float acceleration = (force - drag * speed_ + pull) / (1.0F + load_ * sine * sine);
      speed_ += kSeconds * acceleration;
      sway_rate_ -= kSeconds * (acceleration * cosine + kGravity * sine) / rope_;
      x_ += kSeconds * speed_;
      sway_ += kSeconds * sway_rate_;
    }
    const float unrest = std::abs(x_) + rope_ * (std::abs(sway_) + 0.5F * std::abs(sway_rate_));
    return {observe(), -cost * unrest / (0.5F + unrest), false, ++steps_ >= 80};
  }

 private:
  Observation observe() const {
    return {x_ / 2.0F, speed_, 4.0F * sway_, 2.0F * sway_rate_, rope_ - 2.5F, 2.0F * load_ - 1.7F};
  }

  float x_ = 0.0F, speed_ = 0.0F, sway_ = 0.0F, sway_rate_ = 0.0F, rope_ = 1.0F, load_ = 0.0F;
  int steps_ = 0;
};

}  // namespace rung::suite
