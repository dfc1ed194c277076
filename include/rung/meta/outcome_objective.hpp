// What mmacl's model learns: whether each training episode succeeds, and when a lifetime is
// solved. A row of the replay buffer holds the outcomes of one tick.
#pragma once

#include "rung/meta/sequence_fit.hpp"
#include "rung/teach/outcome_model.hpp"

namespace rung {

class OutcomeObjective final : public Objective {
 public:
  explicit OutcomeObjective(const OutcomeShape& shape) : layout_(shape) {}

  static FitSize size(const OutcomeShape& shape);
  // The episodes in a tick that suit lifetimes like this one.
  static int tick_episodes_for(const LifetimeRecord& record);

  // Adds the record to the replay buffer, or changes nothing.
  Status remember(const LifetimeRecord& record, const TaskSpace& space, Replay& replay) const;
  Var loss(Tape& tape, const Parameters& parameters, const Window& window, Matrix state,
           Span<int> indices) const override;

 private:
  OutcomeModel layout_;
};

}  // namespace rung
