#include "rung/nn/dense.hpp"

#include <cmath>

#include "elements.hpp"
#include "rung/math/product.hpp"

namespace rung {
namespace {

// Rows that are summed at once, in registers.
constexpr int kStrip = 4 * Eigen::internal::packet_traits<float>::size;

// Calls visit(first row, height), with the height as a type so that Eigen unrolls over it.
template <class Visit>
void each_strip(int rows, Visit visit) {
  int row = 0;
  for (; row + kStrip <= rows; row += kStrip) visit(row, Eigen::fix<kStrip>);
  for (; row + 4 <= rows; row += 4) visit(row, Eigen::fix<4>);
  for (; row < rows; ++row) visit(row, Eigen::fix<1>);
}

template <int Height>
using Strip = Eigen::Array<float, Height, 1>;

[[gnu::noinline]] void apply_elu(Span<float> y) {
  as_array(y) = as_array(y).max(0.0F) + (as_array(y).min(0.0F).exp() - 1.0F);
}

// ReLU is not here, because it is cheapest inside the product.
void apply_smooth(Activation activation, Span<float> y) {
  if (activation == Activation::tanh) apply_tanh(y);
  if (activation == Activation::elu) apply_elu(y);
}

void dense_values(ConstMatrix weights, ConstMatrix x, const float* bias, Activation activation,
                  Matrix y) {
  multiply(y, weights, x, {bias, false, activation == Activation::relu});
  apply_smooth(activation, y.flat());
}

// Visits the strip of the table's column for each cell of one sample.
template <int Height, class T, class Visit>
void each_cell(MatrixView<T> table, Span<const std::uint8_t> cells, int row, Visit visit) {
  using Column = std::conditional_t<std::is_const_v<T>, const Strip<Height>, Strip<Height>>;
  const int cell_stride = table.size() / cells.size();
  T* first = table.data + row;
  for (const std::uint8_t symbol : cells) {
    visit(Eigen::Map<Column>(first + symbol * table.rows));
    first += cell_stride;
  }
}

[[gnu::flatten]] void embed_values(ConstMatrix table, SymbolMatrix symbols, Activation activation,
                                   Matrix y) {
  for (int col = 0; col < y.cols; ++col) {
    each_strip(y.rows, [&](int row, auto height) {
      constexpr int kHeight = decltype(height)::value;
      Strip<kHeight> total = Strip<kHeight>::Zero();
      each_cell<kHeight>(table, symbols.column(col), row, [&](const auto& part) { total += part; });
      Eigen::Map<Strip<kHeight>>(&y(row, col)) = total;
    });
  }
  apply_smooth(activation, y.flat());
  if (activation == Activation::relu) as_array(y.flat()) = as_array(y.flat()).max(0.0F);
}

// Turns the gradient after the activation into the one before it, in place.
void undo_activation(Node& y) {
  const auto activation = static_cast<Activation>(y.count);
  if (activation == Activation::tanh) gradients(y) *= 1.0F - values(&y).square();
  if (activation == Activation::elu) gradients(y) *= values(&y).min(0.0F) + 1.0F;
  if (activation == Activation::relu) gradients(y) = where_positive(gradients(y), values(&y));
}

// The first contribution replaces a gradient, which saves zeroing it.
void flow_product(Node* input, const Strided& a, const Strided& b) {
  if (!input->needs_gradient()) return;
  multiply(input->gradient(), a, b, {nullptr, input->gradient_written, false});
  input->gradient_written = true;
}

void dense_backward(Node& y) {
  undo_activation(y);
  const auto [weights, x, bias] = y.inputs;
  flow_product(weights, y.gradient(), Strided(x->value).transposed());
  flow_product(x, Strided(weights->value).transposed(), y.gradient());
  static constexpr float kOne = 1.0F;
  if (bias != nullptr) flow_product(bias, y.gradient(), {&kOne, y.value.cols, 1, 0, 0});
}

[[gnu::flatten]] void embed_backward(Node& y) {
  undo_activation(y);
  const Matrix table = y.inputs[0]->gradient_sum();
  const SymbolMatrix symbols{static_cast<const std::uint8_t*>(y.data[0]),
                             static_cast<int>(y.number), y.value.cols};
  for (int col = 0; col < symbols.cols; ++col) {
    each_strip(table.rows, [&](int row, auto height) {
      constexpr int kHeight = decltype(height)::value;
      const Strip<kHeight> share = Eigen::Map<Strip<kHeight>>(&y.gradient()(row, col));
      each_cell<kHeight>(table, symbols.column(col), row, [&](auto part) { part += share; });
    });
  }
}

bool symbols_fit(SymbolMatrix symbols, int table_columns) {
  if (symbols.rows < 1 || table_columns % symbols.rows != 0) return false;
  std::uint8_t highest = 0;
  for (const std::uint8_t symbol : symbols.flat()) highest = std::max(highest, symbol);
  return highest < table_columns / symbols.rows;
}

}  // namespace

[[gnu::noinline]] void apply_tanh(Span<float> values) {
  as_array(values) = as_array(values).tanh();
}

Var product(Var a, Var b) {
  const Var y = a.tape->record("an input of product", a.cols() == b.rows(), a.rows(), b.cols(),
                               {a, b}, dense_backward);
  if (y) multiply(y.node->value, a.value(), b.value());
  return y;
}

Var dense(Var weights, Var x, Var bias, Activation activation) {
  const bool fits = weights.cols() == x.rows() && bias.rows() == weights.rows() && bias.cols() == 1;
  const Var y = x.tape->record("an input of dense", fits, weights.rows(), x.cols(),
                               {weights, x, bias}, dense_backward);
  if (!y) return y;
  y.node->count = static_cast<int>(activation);
  dense_values(weights.value(), x.value(), bias.value().data, activation, y.node->value);
  return y;
}

Var embed(Var table, SymbolMatrix symbols, Activation activation) {
  const Var y = table.tape->record("an input of embed", symbols_fit(symbols, table.cols()),
                                   table.rows(), symbols.cols, {table}, embed_backward);
  if (!y) return y;
  y.node->count = static_cast<int>(activation);
  y.node->data[0] = symbols.data;
  y.node->number = static_cast<float>(symbols.rows);
  embed_values(table.value(), symbols, activation, y.node->value);
  return y;
}

void Dense::initialise(Span<float> all_weights, Rng& rng) const {
  const float bound = 1.0F / std::sqrt(static_cast<float>(inputs()));
  weights.fill_uniform(all_weights, bound, rng);
  bias.fill_uniform(all_weights, bound, rng);
}

void Dense::forward(Span<const float> all_weights, ConstMatrix x, Matrix y) const {
  dense_values(weights.in(all_weights), x, bias.in(all_weights).data, activation, y);
}

void Dense::forward(Span<const float> all_weights, SymbolMatrix x, Matrix y) const {
  assert(symbols_fit(x, inputs()));
  embed_values(weights.in(all_weights), x, activation, y);
}

Var Dense::forward(const Parameters& parameters, Var x) const {
  return dense(weights.on(*x.tape, parameters), x, bias.on(*x.tape, parameters), activation);
}

Var Dense::forward(const Parameters& parameters, Tape& tape, SymbolMatrix x) const {
  return embed(weights.on(tape, parameters), x, activation);
}

}  // namespace rung
