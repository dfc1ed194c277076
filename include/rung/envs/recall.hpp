// Recall: a cue shows for one step, and must be repeated after a delay. Task i has a delay of
// 2 (i + 1) steps. A policy without memory can only guess, which earns 0.5.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/rl/environment.hpp"

namespace rung {

class Recall {
 public:
  static constexpr int kTasks = 6;

  using Observation = Reals<2>;  // The cue, -1 or 1 and then 0; and 1 when the answer is due.
  using Action = Choice<2>;

  Observation reset(const Task& task, Rng& rng) {
    cue_ = rng.below(2);
    steps_left_ = 2 * (task.index + 1);
    return {cue_ == 1 ? 1.0F : -1.0F, 0.0F};
  }

  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    if (steps_left_ > 0) return {{0.0F, --steps_left_ == 0 ? 1.0F : 0.0F}};
    const bool right = action.index == cue_;
    return {{}, right ? 1.0F : 0.0F, true, false, right};
  }

  void fields(Archive& archive) {
    archive.field(cue_, 0, 1);
    archive.field(steps_left_, 0, 2 * kTasks);
  }

 private:
  int cue_ = 0;
  int steps_left_ = 0;
};

}  // namespace rung
