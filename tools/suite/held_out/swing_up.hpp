// A cart must swing its pole up and hold it there, on any rig within the maker's tolerances. A
// step pays only while the pole is upright, and leaving the track ends the episode.
#pragma once

#include <algorithm>
#include <cmath>

#include "rung/math/trigonometry.hpp"
#include "rung/rl/environment.hpp"

namespace rung::suite {

class SwingUp {
 public:
  enum Dimension {
    kAngle,
    kSpin,
    kOffset,
    kLength,
    kPoleMass,
    kCartMass,
    kForce,
    kFriction,
    kTrack,
    kSlope
  };

  using Observation = Reals<5>;  // The rig's own values are not seen.
  using Action = Reals<1>;

  float gravity = 9.8F;
  float pay = 0.1F;

  Observation reset(const Task& task, Rng& rng) {
    std::copy_n(task.context.begin(), rig_.size(), rig_.begin());
    const auto either_way = [&](float size) { return rng.chance(0.5F) ? size : -size; };
    angle_ = either_way(rig_[kAngle]) + rng.uniform(-0.03F, 0.03F);
    spin_ = either_way(rig_[kSpin]);
    x_ = either_way(rig_[kOffset]);
    speed_ = 0.0F;
    steps_ = held_ = 0;
    return observe();
  }

  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    constexpr float kSeconds = 0.025F;
    const float mass = rig_[kCartMass] + rig_[kPoleMass];
    const float moment = rig_[kPoleMass] * rig_[kLength] / mass;
    const float force = rig_[kForce] * std::clamp(action[0], -1.0F, 1.0F);
    for (int substep = 0; substep < 2; ++substep) {
      const auto [sine, cosine] = sine_cosine(angle_);
      const float push = (force - rig_[kFriction] * speed_) / mass + gravity * rig_[kSlope] +
                         moment * spin_ * spin_ * sine;
      const float turning = (gravity * sine - cosine * push) /
                            (4.0F / 3.0F * rig_[kLength] - moment * cosine * cosine);
      speed_ += kSeconds * (push - moment * turning * cosine);
      spin_ += kSeconds * turning;
      x_ += kSeconds * speed_;
      angle_ += kSeconds * spin_;
    }
    const Observation observation = observe();
    const bool upright = observation[3] > 0.95F;
    held_ = upright ? held_ + 1 : 0;
    const bool out_of_time = ++steps_ >= 120;
    return {observation, upright ? pay : 0.0F, std::abs(x_) > rig_[kTrack], out_of_time,
            out_of_time && held_ >= 20};
  }

 private:
  Observation observe() const {
    const auto [sine, cosine] = sine_cosine(angle_);
    return {x_ / 2.0F, speed_ / 3.0F, 2.0F * sine, cosine, spin_ / 3.0F};
  }

  Reals<kSlope + 1> rig_{};
  float x_ = 0.0F, speed_ = 0.0F, angle_ = 0.0F, spin_ = 0.0F;
  int steps_ = 0, held_ = 0;
};

}  // namespace rung::suite
