#include "rung/nn/lstm.hpp"

#include <cmath>

#include "elements.hpp"
#include "rung/math/product.hpp"

namespace rung {
namespace {

enum Gate { kInput, kForget, kCandidate, kOutput };

// Quarter `part` of a column of gates, or half `part` of a column of state.
auto piece(Matrix matrix, int col, int part, int units) {
  return as_array(matrix.column(col).row(part, units));
}

// Not inlined, so that its expressions are off the stack while the product runs.
[[gnu::noinline]] void activate(Matrix gates, Matrix state, Matrix squashed) {
  const int units = squashed.rows;
  for (int col = 0; col < state.cols; ++col) {
    auto first_two = piece(gates, col, 0, 2 * units);
    auto output = piece(gates, col, kOutput, units);
    // sigmoid(x) = (tanh(x / 2) + 1) / 2, so one tanh serves all four gates.
    first_two *= 0.5F;
    output *= 0.5F;
    apply_tanh(gates.column(col));
    first_two = 0.5F * first_two + 0.5F;
    auto cell = piece(state, col, 1, units);
    auto hidden = piece(state, col, 0, units);
    output = 0.5F * output + 0.5F;
    cell = piece(gates, col, kForget, units) * cell +
           piece(gates, col, kInput, units) * piece(gates, col, kCandidate, units);
    piece(squashed, col, 0, units) = cell;
    apply_tanh(squashed.column(col));
    hidden = output * piece(squashed, col, 0, units);
  }
}

// `gates` comes in as W x + b and leaves activated. `squashed` receives tanh(c'), and may be the
// start of `gates`: each column is written after it has been read.
void advance(ConstMatrix recurrent, Matrix gates, Matrix state, Matrix squashed) {
  multiply(gates, recurrent, {state.data, recurrent.cols, state.cols, 1, state.rows},
           {nullptr, true, false});
  activate(gates, state, squashed);
}

// The parts of what the operation saves.
struct Saved {
  int units;
  int sequences;
  Matrix gates;         // Activated; the backward pass replaces them with their gradients.
  Matrix squashed;      // tanh(c) after each step.
  Matrix cells;         // c before each step.
  Matrix first_hidden;  // h before the first step.
  Matrix carried;       // The gradient of c, while going back.
  Matrix transposed;    // U', packed once instead of at every step.

  explicit Saved(const Node& y) : units(y.value.rows), sequences(y.count) {
    float* next = y.saved;
    const auto take = [&](int rows, int cols) {
      next += rows * cols;
      return Matrix{next - rows * cols, rows, cols};
    };
    gates = take(4 * units, y.value.cols);
    squashed = take(units, y.value.cols);
    cells = take(units, y.value.cols);
    first_hidden = take(units, sequences);
    carried = take(units, sequences);
    transposed = take(units, 4 * units);
  }

  Matrix at(Matrix all, int first_column) const {
    return {all.column(first_column).data(), all.rows, sequences};
  }
};

// From the gradient of h at one step of one sequence to those of its gates, and of c before it.
void cell_backward(const Saved& saved, Matrix hidden_gradients, int col) {
  const int units = saved.units;
  const auto gate = [&](Gate which) { return piece(saved.gates, col, which, units); };
  const auto squashed = piece(saved.squashed, col, 0, units);
  auto d_hidden = piece(hidden_gradients, col, 0, units);
  auto d_cell = piece(saved.carried, col % saved.sequences, 0, units);
  auto input = gate(kInput);
  auto forget = gate(kForget);
  auto candidate = gate(kCandidate);
  auto output = gate(kOutput);

  d_cell += d_hidden * output * (1.0F - squashed.square());
  output = d_hidden * squashed * output * (1.0F - output);
  auto& spare = d_hidden;
  spare = d_cell * input;
  input = spare * candidate * (1.0F - input);
  candidate = spare * (1.0F - candidate.square());
  d_cell *= forget;
  forget = d_cell * piece(saved.cells, col, 0, units) * (1.0F - forget);
}

void lstm_backward(Node& y) {
  const Saved saved(y);
  Node* driven = y.inputs[0];
  Node* recurrent = y.inputs[1];
  const int sequences = saved.sequences;
  const ProductOptions adding{nullptr, true, false};
  pack(saved.transposed, Strided(recurrent->value).transposed());
  saved.carried.flat().fill(0.0F);
  for (int first = y.value.cols - sequences; first >= 0; first -= sequences) {
    for (int col = first; col < first + sequences; ++col) cell_backward(saved, y.gradient(), col);
    if (first == 0) break;
    multiply(saved.at(y.gradient(), first - sequences), saved.transposed,
             saved.at(saved.gates, first), adding);
  }
  flow(driven, as_array(saved.gates.flat()));
  if (!recurrent->needs_gradient()) return;

  const Matrix sum = recurrent->gradient_sum();
  multiply(sum, saved.at(saved.gates, 0), Strided(saved.first_hidden).transposed(), adding);
  // A step at a time, so that its gates are read from the cache.
  for (int first = sequences; first < y.value.cols; first += sequences) {
    multiply(sum, saved.at(saved.gates, first),
             Strided(saved.at(y.value, first - sequences)).transposed(), adding);
  }
}

}  // namespace

Var lstm(Var driven, Var recurrent_weights, Matrix state) {
  const int units = recurrent_weights.cols();
  const int columns = driven.cols();
  const bool fits = recurrent_weights.rows() == 4 * units && driven.rows() == 4 * units &&
                    state.rows == 2 * units && state.cols > 0 && columns % state.cols == 0;
  float* room = driven.tape->scratch(Lstm::saved_floats(units, columns, state.cols));
  const Var y = driven.tape->record("an input of lstm", fits, units, columns,
                                    {driven, recurrent_weights}, lstm_backward);
  if (!y) return y;
  y.node->saved = room;
  y.node->count = state.cols;

  const Saved saved(*y.node);
  auto both = as_table(state);
  as_table(saved.first_hidden) = both.topRows(units);
  for (int first = 0; first < columns; first += state.cols) {
    const Matrix gates = saved.at(saved.gates, first);
    as_array(gates.flat()) = as_array(saved.at(driven.node->value, first).flat());
    as_table(saved.at(saved.cells, first)) = both.bottomRows(units);
    advance(recurrent_weights.value(), gates, state, saved.at(saved.squashed, first));
    as_table(saved.at(y.node->value, first)) = both.topRows(units);
  }
  return y;
}

void Lstm::initialise(Span<float> weights, Rng& rng) const {
  const float bound = 1.0F / std::sqrt(static_cast<float>(units()));
  input.weights.fill_uniform(weights, bound, rng);
  recurrent.fill_uniform(weights, bound, rng);
  const Span<float> bias = input.bias.in(weights).flat();
  bias.fill(0.0F);
  bias.row(kForget, units()).fill(1.0F);
}

ConstMatrix Lstm::step(Span<const float> weights, ConstMatrix x, Matrix state,
                       Span<float> scratch) const {
  const Matrix gates{scratch.first(scratch_floats(x.cols)).data(), 4 * units(), x.cols};
  const Matrix hidden{gates.data, units(), x.cols};
  input.forward(weights, x, gates);
  advance(recurrent.in(weights), gates, state, hidden);
  for (int col = 0; col < x.cols; ++col) std::copy_n(&state(0, col), units(), &hidden(0, col));
  return hidden;
}

Var Lstm::forward(const Parameters& parameters, Var x, Matrix state) const {
  return lstm(input.forward(parameters, x), recurrent.on(*x.tape, parameters), state);
}

}  // namespace rung
