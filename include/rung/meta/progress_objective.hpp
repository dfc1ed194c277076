// What the paper's model learns: the return on each validation task before and after a hold.
//
// A row of the replay buffer is one hold: the task and signals of the hold before it, the task
// trained in this one, and each validation's task and two returns.
#pragma once

#include "rung/meta/sequence_fit.hpp"
#include "rung/teach/progress_model.hpp"

namespace rung {

struct PredictionError {
  float squares = 0.0F;
  int count = 0;
};

class ProgressObjective final : public Objective {
 public:
  ProgressObjective(const ProgressShape& shape, int validations)
      : layout_(shape), validations_(validations) {}

  static FitSize size(const ProgressShape& shape, int validations);

  // Adds the record to the replay buffer, or changes nothing.
  Status remember(const LifetimeRecord& record, const TaskSpace& space, Span<float> weights,
                  Replay& replay) const;
  Var loss(Tape& tape, const Parameters& parameters, const Window& window, Matrix state,
           Span<int> indices) const override;

 private:
  void measure_scales(const LifetimeRecord& record, bool first, Span<float> weights) const;
  Var embed(Tape& tape, const Parameters& parameters, Matrix codes, Span<int> indices) const;
  Var history(Tape& tape, const Parameters& parameters, const Window& window, Matrix state,
              Span<int> indices) const;

  ProgressModel layout_;
  int validations_ = 0;
};

// Adds the squared errors of a paper model's predicted progress over one lifetime's validations.
Status add_prediction_error(const Model& model, const TaskSpace& tasks,
                            const LifetimeRecord& record, PredictionError& error);

}  // namespace rung
