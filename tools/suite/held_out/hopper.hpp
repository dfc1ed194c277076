// A one-legged hopper crosses a course of stones. A step is one hop: on the ground it sets its
// push, and the leg's lean, which changes its speed only a little, so a wide gap needs a run-up.
// It is paid for each gap, and a fall ends the episode, so successes are the long episodes.
#pragma once

#include <algorithm>

#include "rung/rl/environment.hpp"

namespace rung::suite {

class Hopper {
 public:
  static constexpr int kGaps = 6;

  using Observation = Reals<5>;  // Its speed, and how far ahead the next four edges are.
  using Action = Reals<2>;       // The lean and the push.

  float gravity = 9.8F;
  float slip = 0.05F;  // The noise in its speed at each hop.
  float pay = 1.0F;

  // The context is a level from 0 to 1. Gaps widen with it, and stones shorten.
  Observation reset(const Task& task, Rng& rng) {
    const float level = task.context[0];
    float edge = rng.uniform(1.5F, 2.5F);
    for (int gap = 0; gap < kGaps + 2; ++gap) {
      edges_[2 * gap] = edge;
      edge += (0.05F + 0.85F * level) * rng.uniform(0.7F, 1.0F);
      edges_[2 * gap + 1] = edge;
      edge += (2.0F - 1.3F * level) * rng.uniform(0.8F, 1.2F);
    }
    x_ = speed_ = 0.0F;
    crossed_ = hops_ = 0;
    return observe();
  }

  Step<Observation> step(const Action& action, Rng& rng) {
    speed_ = std::clamp(0.8F * speed_ + 0.3F + 0.6F * std::clamp(action[0], -1.0F, 1.0F) +
                            slip * rng.uniform(-1.0F, 1.0F),
                        0.0F, 2.5F);
    const float lift_off = 2.0F + 1.5F * std::clamp(action[1], -1.0F, 1.0F);
    x_ += speed_ * 2.0F * lift_off / gravity;
    const int before = crossed_;
    while (crossed_ < kGaps && x_ >= edges_[2 * crossed_ + 1]) ++crossed_;
    if (x_ > edges_[2 * crossed_] && x_ < edges_[2 * crossed_ + 1]) return {observe(), 0.0F, true};
    const bool across = crossed_ == kGaps;
    return {observe(), pay * static_cast<float>(crossed_ - before), across, ++hops_ >= 60, across};
  }

 private:
  Observation observe() const {
    Observation observation{speed_ - 1.0F};
    for (int i = 0; i < 4; ++i) observation[1 + i] = edges_[2 * crossed_ + i] - x_;
    return observation;
  }

  Reals<2 * (kGaps + 2)> edges_{};  // Where each gap starts and ends.
  float x_ = 0.0F, speed_ = 0.0F;
  int crossed_ = 0, hops_ = 0;
};

}  // namespace rung::suite
