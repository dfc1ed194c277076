// A car comes along the aisle of a car park, and must turn into a bay between two others and stop
// there. It is paid only then, and touching anything ends the episode.
#pragma once

#include <algorithm>
#include <cmath>

#include "rung/math/trigonometry.hpp"
#include "rung/rl/environment.hpp"

namespace rung::suite {

class Parking {
 public:
  // How far before the bay it starts, how far out in the aisle, how far it faces away from the
  // bay, and the bay's width. The bay lies below y = 0, with its middle at x = 0.
  enum Dimension { kAlong, kOut, kTurn, kBayWidth };

  using Observation = Reals<6>;
  using Action = Reals<2>;  // The pedal and the steering wheel.

  float wheelbase = 2.6F;
  float top_speed = 2.5F;
  float pay = 1.0F;

  Observation reset(const Task& task, Rng& rng) {
    x_ = -task.context[kAlong] + rng.uniform(-0.1F, 0.1F);
    y_ = task.context[kOut] + rng.uniform(-0.1F, 0.1F);
    turn_ = task.context[kTurn] + rng.uniform(-0.05F, 0.05F);
    bay_width_ = task.context[kBayWidth];
    speed_ = 0.0F;
    steps_ = 0;
    return observe();
  }

  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    constexpr float kSeconds = 0.3F;
    speed_ += 0.5F * (top_speed * std::clamp(action[0], -1.0F, 1.0F) - speed_);
    turn_ += kSeconds * speed_ * std::clamp(action[1], -1.0F, 1.0F) / wheelbase;
    const SineCosine heading = sine_cosine(turn_);
    x_ += kSeconds * speed_ * heading.sine;
    y_ -= kSeconds * speed_ * heading.cosine;
    // Its outline is a disc at each end.
    const bool touched = touches(x_ + heading.sine, y_ - heading.cosine) ||
                         touches(x_ - heading.sine, y_ + heading.cosine);
    const bool parked = !touched && y_ < -2.0F && heading.cosine > 0.97F && std::abs(speed_) < 1.0F;
    return {observe(), parked ? pay : 0.0F, touched || parked, ++steps_ >= 50, parked};
  }

 private:
  bool touches(float x, float y) const {
    constexpr float kRadius = 0.9F;
    const float to_side = std::max(0.5F * bay_width_ - std::abs(x), 0.0F);
    const float above = std::max(y, 0.0F);
    return to_side * to_side + above * above < kRadius * kRadius || y < kRadius - 6.0F ||
           y > 9.0F - kRadius || std::abs(x) > 13.0F;
  }
  Observation observe() const {
    const SineCosine heading = sine_cosine(turn_);
    return {x_ / 3.0F, y_ / 3.0F, heading.sine, heading.cosine, speed_ / 2.0F, bay_width_ - 3.0F};
  }

  float x_ = 0.0F, y_ = 0.0F, turn_ = 0.0F, speed_ = 0.0F, bay_width_ = 0.0F;
  int steps_ = 0;
};

}  // namespace rung::suite
