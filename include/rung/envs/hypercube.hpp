// Hypercube (Portelas et al., 2019): a scripted student, for trying teachers over a box without
// a learner. The unit square has 10 by 10 cells, and practice in a cell only helps once a
// neighbour nearer the origin has been mastered. Further task dimensions are ignored.
#pragma once

#include "rung/train/student.hpp"

namespace rung {

class Hypercube : public Student {
 public:
  static constexpr int kSide = 10;

  // Practises a task once, and gives its return.
  float visit(const Task& task);
  // The share of cells that are mastered.
  float score() const;

  // Each episode is one step, and is followed by an update without losses, scores or critic.
  Status step(Teacher& teacher, Listener& listener) override;
  // Gives score(), whatever the task.
  Status evaluate(const Task& task, const Trial& trial, Rng& rng, Evaluation& result) override;
  Status check(const Needs& needs) const override;
  void fields(Archive& archive) override;

 private:
  std::array<std::uint8_t, kSide * kSide> counters_{};
};

}  // namespace rung
