#include "rung/nn/mlp.hpp"

namespace rung {

void Mlp::initialise(Span<float> weights, Rng& rng) const {
  for (int i = 0; i < depth(); ++i) layer(i).initialise(weights, rng);
}

// The layers write to the two halves of the scratch in turn.
template <class Input>
ConstMatrix Mlp::run(Span<const float> weights, Input x, Span<float> scratch) const {
  const int half = scratch_floats(x.cols) / 2;
  Dense dense = first_layer();
  Matrix y{scratch.row(0, half).data(), dense.outputs(), x.cols};
  dense.forward(weights, x, y);
  for (int i = 1; i < depth(); ++i) {
    const ConstMatrix previous = y;
    dense = next_layer(dense, i);
    y = {scratch.row(i % 2, half).data(), dense.outputs(), x.cols};
    dense.forward(weights, previous, y);
  }
  return y;
}

ConstMatrix Mlp::forward(Span<const float> weights, ConstMatrix x, Span<float> scratch) const {
  return run(weights, x, scratch);
}

ConstMatrix Mlp::forward_symbols(Span<const float> weights, SymbolMatrix x,
                                 Span<float> scratch) const {
  return run(weights, x, scratch);
}

Var Mlp::forward(const Parameters& parameters, Var x) const {
  return after_first(parameters, first_layer().forward(parameters, x));
}

Var Mlp::forward_symbols(const Parameters& parameters, Tape& tape, SymbolMatrix x) const {
  return after_first(parameters, first_layer().forward(parameters, tape, x));
}

Var Mlp::after_first(const Parameters& parameters, Var x) const {
  for (int i = 1; i < depth(); ++i) x = layer(i).forward(parameters, x);
  return x;
}

}  // namespace rung
