// A policy's or a critic's network: hidden layers, an optional LSTM, and a linear head.
#pragma once

#include "rung/nn/lstm.hpp"
#include "rung/nn/mlp.hpp"
#include "rung/rl/observations.hpp"

namespace rung {

struct NetworkShape {
  Widths hidden{64, 64};
  Activation activation = Activation::tanh;
  int lstm_units = 0;  // Above 0, the policy has a memory.
};

struct Network {
  Signal input;
  Mlp body;
  Lstm memory;
  Dense head;

  constexpr Network() = default;
  constexpr Network(Signal observation, const NetworkShape& shape, int outputs, int offset = 0)
      : input(observation),
        body(input.size, shape.hidden, shape.activation, shape.activation, offset, input.kinds),
        memory(body.outputs(), shape.lstm_units, body.end()),
        head(recurrent() ? memory.units() : body.outputs(), outputs, Activation::none,
             memory.end()) {}

  constexpr bool recurrent() const { return memory.units() > 0; }
  constexpr int end() const { return head.end(); }
  constexpr int scratch_floats(int columns) const {
    return body.scratch_floats(columns) + memory.scratch_floats(columns) + head.outputs() * columns;
  }
  constexpr TapeSize tape_size(int steps, int sequences) const {
    const int columns = steps * sequences;
    return TapeSize::leaves(1) + body.tape_size(columns) + head.tape_size(columns) +
           (recurrent() ? memory.tape_size(steps, sequences) : TapeSize());
  }

  // One step without a tape; the result lies in `scratch`. Both advance `state`.
  Matrix forward(Span<const float> weights, ObservationBatch batch, Matrix state,
                 Span<float> scratch) const;
  Var forward(const Parameters& parameters, Tape& tape, ObservationBatch batch, Matrix state) const;
};

}  // namespace rung
