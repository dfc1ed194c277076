// Gymnasium's CartPole, with the pole's half-length as the task's context. An episode succeeds
// if the pole stays up for 200 steps.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/rl/canvas.hpp"
#include "rung/rl/environment.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

class CartPole {
 public:
  static constexpr int kTimeLimit = 200;
  static constexpr Box<1> kBounds{{0.05F}, {2.0F}};
  // The half-lengths that SPaCE's authors use.
  static constexpr std::array<float, 3> kThreeLengths{0.3F, 0.4F, 0.5F};
  // Evenly spaced between the bounds.
  static constexpr std::array<float, 20> kWideLengths = [] {
    std::array<float, 20> lengths{};
    for (int i = 0; i < 20; ++i)
      lengths[i] = (0.05F * static_cast<float>(19 - i) + 2.0F * static_cast<float>(i)) / 19.0F;
    return lengths;
  }();

  using State = Reals<4>;        // Position, velocity, angle, angular velocity.
  using Observation = Reals<5>;  // The state, then the context scaled to [-1, 1].
  using Action = Choice<2>;      // Push left or right.

  Observation reset(const Task& task, Rng& rng);
  Observation reset_at(const Task& task, const State& state);
  Step<Observation> step(const Action& action, Rng& rng);
  static Observation start_observation(const Task& task) { return observe({}, task.context[0]); }

  void draw(Canvas& canvas) const;
  void fields(Archive& archive);

 private:
  static Observation observe(const State& state, float half_length);

  State state_{};
  float half_length_ = 0.5F;
  int steps_ = 0;
};

}  // namespace rung
