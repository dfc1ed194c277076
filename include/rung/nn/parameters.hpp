// A model's weights are one flat array, so that Adam, clipping, saving and export are each one
// loop. A layer is only a description: its sizes, and where in that array its weights begin.
#pragma once

#include "rung/core/random.hpp"
#include "rung/nn/tape.hpp"

namespace rung {

// Weights and their gradients, of equal length, to be used on a tape.
struct Parameters {
  Span<const float> values;
  Span<float> gradients;
};

// A matrix inside the flat array.
struct Block {
  int offset = 0;
  int rows = 0;
  int cols = 0;

  constexpr int size() const { return rows * cols; }
  constexpr int end() const { return offset + size(); }

  template <class T>
  constexpr MatrixView<T> in(Span<T> weights) const {
    return {weights.slice(offset, size()).data(), rows, cols};
  }
  Var on(Tape& tape, const Parameters& parameters) const {
    return tape.parameter(in(parameters.values), in(parameters.gradients).data);
  }

  void fill_normal(Span<float> weights, float sd, Rng& rng) const {
    for (float& weight : in(weights).flat()) weight = sd * rng.normal();
  }
  void fill_uniform(Span<float> weights, float bound, Rng& rng) const {
    for (float& weight : in(weights).flat()) weight = rng.uniform(-bound, bound);
  }
};

}  // namespace rung
