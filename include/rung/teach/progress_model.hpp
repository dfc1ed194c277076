// The learning dynamics model of the MM-ACL paper's Figure 1.
//
//   (task, losses) of each update -> dense -> LSTM --+
//   the task to train, w -------------> embedding ---+-> MLP -> progress on w' after k updates
//   the task to validate, w' ---------> embedding ---+
//
// The MLP gives the return on w' before those updates, as a logit between the lowest and highest
// returns seen, and the change in that logit. A logit tells a return that grows from 0.001 to
// 0.01 from one that stays there, which a squared error on the return itself cannot.
#pragma once

#include "rung/nn/lstm.hpp"
#include "rung/nn/mlp.hpp"
#include "rung/teach/lesson.hpp"
#include "rung/teach/model.hpp"

namespace rung {

struct ProgressModel {
  static constexpr int kTaskWidth = 8;
  static constexpr int kMostSignals = std::tuple_size_v<TrajectoryEncoding>;
  enum Output { kLevel, kChange, kOutputs };

  ProgressShape shape;
  Dense tasks;  // Linear. A discrete task takes a column of its weights.
  Dense entry;
  Lstm memory;
  Mlp head;
  // Measured, not learned: each signal's mean and 1 / sd; the lowest and highest return.
  Block signal_scale;
  Block return_range;

  constexpr explicit ProgressModel(const ProgressShape& model_shape = {})
      : shape(model_shape),
        tasks(discrete() ? shape.space.tasks : shape.space.dims, kTaskWidth),
        entry(kTaskWidth + signals(), shape.units / 2, Activation::tanh, tasks.end()),
        memory(entry.outputs(), shape.units, entry.end()),
        head(shape.units + 2 * kTaskWidth, {shape.units, shape.units, kOutputs}, Activation::tanh,
             Activation::none, memory.end()),
        signal_scale{head.end(), 2, signals()},
        return_range{signal_scale.end(), 2, 1} {}

  constexpr bool discrete() const { return shape.space.kind == SpaceKind::discrete; }
  constexpr int signals() const {
    return shape.context == Context::trajectories ? kMostSignals : 3;
  }
  // Of the LSTM, during one hold.
  constexpr int steps_per_hold() const {
    if (shape.context == Context::losses) return shape.hold_updates;
    return shape.context == Context::none ? 0 : 1;
  }
  // A task's code is its index, or its context scaled to [-1, 1].
  constexpr int code_size() const { return discrete() ? 1 : shape.space.dims; }
  constexpr int learned_weights() const { return head.end(); }
  constexpr int end() const { return return_range.end(); }
  constexpr int scratch_floats() const {
    return shape.units + 2 * kTaskWidth + kMostSignals + head.scratch_floats(1) +
           memory.scratch_floats(1);
  }

  // Random weights, and the frame.
  void initialise(const TaskSpace& space, Span<float> weights, Rng& rng) const;

  // `space` has the bounds of Model::scale_of().
  void encode_task(const TaskSpace& space, const Task& task, Span<float> code) const;
  // Losses span many orders of magnitude, so they are compressed before they are scaled.
  static std::array<float, 3> compress(const Losses& losses);
  void standardise(Span<const float> weights, Span<float> signal_values) const;

  // An empty history is one hold of zeros.
  void start(Span<const float> weights, Span<float> state, Span<float> scratch) const;
  // One step of the LSTM.
  void advance(Span<const float> weights, Span<const float> code, Span<const float> signal_values,
               Span<float> state, Span<float> scratch) const;
  // The outputs, which lie in `scratch`.
  Span<const float> predict(Span<const float> weights, Span<const float> state,
                            Span<const float> trained_code, Span<const float> validated_code,
                            Span<float> scratch) const;
  // The gain in return that the outputs stand for.
  float progress(Span<const float> weights, Span<const float> outputs) const;

 private:
  void embed(Span<const float> weights, Span<const float> code, Span<float> out) const;
};

}  // namespace rung
