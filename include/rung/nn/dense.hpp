// A fully connected layer: y = activation(W x + b), for each column x.
//
// Its weights are W, one input's column after another, and then b. A layer over symbols takes
// cells that each hold one of `kinds` symbols, as if they were one-hot: it adds up one column of
// W for each cell, at cell * kinds + symbol, and has no bias.
#pragma once

#include <cstdint>

#include "rung/nn/parameters.hpp"

namespace rung {

enum class Activation : std::uint8_t { none, relu, tanh, elu };
// In the enum's order, as settings and files name them.
inline constexpr const char* kActivationNames = "none|relu|tanh|elu";

using SymbolMatrix = MatrixView<const std::uint8_t>;

// The tape's operations.
Var product(Var a, Var b);
Var dense(Var weights, Var x, Var bias, Activation activation);
Var embed(Var table, SymbolMatrix symbols, Activation activation);

struct Dense {
  Block weights;
  Block bias;
  Activation activation = Activation::none;

  constexpr Dense() = default;
  constexpr Dense(int inputs, int outputs, Activation function = Activation::none, int offset = 0)
      : weights{offset, outputs, inputs}, bias{weights.end(), outputs, 1}, activation(function) {}
  static constexpr Dense over_symbols(int cells, int kinds, int outputs, Activation function,
                                      int offset = 0) {
    Dense layer(cells * kinds, outputs, function, offset);
    layer.bias.cols = 0;
    return layer;
  }

  constexpr int inputs() const { return weights.cols; }
  constexpr int outputs() const { return weights.rows; }
  // Where the next layer's weights may begin.
  constexpr int end() const { return bias.end(); }
  constexpr TapeSize tape_size(int columns) const {
    return TapeSize::leaves(2) + TapeSize::result(outputs(), columns);
  }

  // Weights and biases uniform in +-1 / sqrt(inputs), as in PyTorch.
  void initialise(Span<float> all_weights, Rng& rng) const;

  // Without a tape.
  void forward(Span<const float> all_weights, ConstMatrix x, Matrix y) const;
  void forward(Span<const float> all_weights, SymbolMatrix x, Matrix y) const;

  Var forward(const Parameters& parameters, Var x) const;
  Var forward(const Parameters& parameters, Tape& tape, SymbolMatrix x) const;
};

}  // namespace rung
