// A long short-term memory layer, with PyTorch's order of gates:
//
//   (i, f, g, o) = W x + b + U h
//   c' = sigmoid(f) c + sigmoid(i) tanh(g)
//   h' = sigmoid(o) tanh(c')
//
// Its weights are W, b and U. A state has a column for each sequence, holding h and then c; a
// sequence starts from zeros. On a tape, x has the first step of every sequence, then the second,
// and so on, and gradients flow back through all of those steps.
#pragma once

#include "rung/nn/dense.hpp"

namespace rung {

// The tape's operation. `driven` is W x + b. Gives h at every step, and advances `state`.
Var lstm(Var driven, Var recurrent_weights, Matrix state);

struct Lstm {
  Dense input;
  Block recurrent;

  constexpr Lstm() = default;
  constexpr Lstm(int inputs, int unit_count, int offset = 0)
      : input(inputs, 4 * unit_count, Activation::none, offset),
        recurrent{input.end(), 4 * unit_count, unit_count} {}

  constexpr int units() const { return recurrent.cols; }
  constexpr int state_size() const { return 2 * units(); }
  constexpr int end() const { return recurrent.end(); }
  constexpr int scratch_floats(int sequences) const { return 4 * units() * sequences; }
  // Floats that the operation keeps for its backward pass.
  static constexpr int saved_floats(int units, int columns, int sequences) {
    return units * (6 * columns + 2 * sequences + 4 * units);
  }
  constexpr TapeSize tape_size(int steps, int sequences) const {
    const int columns = steps * sequences;
    return input.tape_size(columns) + TapeSize::leaves(1) + TapeSize::result(units(), columns) +
           TapeSize::scratch(saved_floats(units(), columns, sequences));
  }

  // Uniform in +-1 / sqrt(units), with the forget gate's bias at 1 so that memories last.
  void initialise(Span<float> weights, Rng& rng) const;

  // One step without a tape. The result, h, lies in `scratch`.
  ConstMatrix step(Span<const float> weights, ConstMatrix x, Matrix state,
                   Span<float> scratch) const;

  Var forward(const Parameters& parameters, Var x, Matrix state) const;
};

}  // namespace rung
