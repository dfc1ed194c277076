// The operations that sum over columns or over everything.
#include "elements.hpp"
#include "rung/nn/operations.hpp"

namespace rung {
namespace {

// Columns here are a few actions high, too short for Eigen's vectors.
float column_total(ConstMatrix matrix, int col) {
  float total = 0.0F;
  for (const float value : matrix.column(col)) total += value;
  return total;
}

void log_softmax_backward(Node& y) {
  const Matrix dx = y.inputs[0]->gradient_sum();
  for (int col = 0; col < dx.cols; ++col) {
    const float total = column_total(y.gradient(), col);
    for (int row = 0; row < dx.rows; ++row) {
      dx(row, col) += y.gradient()(row, col) - total * y.saved[col * dx.rows + row];
    }
  }
}

void entropy_backward(Node& y) {
  const ConstMatrix logs = y.inputs[0]->value;
  const Matrix dx = y.inputs[0]->gradient_sum();
  for (int col = 0; col < dx.cols; ++col) {
    for (int row = 0; row < dx.rows; ++row) {
      dx(row, col) -= y.gradient_data[col] * y.saved[col * dx.rows + row] * (logs(row, col) + 1.0F);
    }
  }
}

}  // namespace

Var sum(Var x) {
  const Var result = x.tape->record("the input of sum", true, 1, 1, {x},
                                    [](Node& y) { flow(y.inputs[0], y.gradient_data[0]); });
  if (result) values(result)[0] = values(x).sum();
  return result;
}

Var mean(Var x) { return x ? scale(sum(x), 1.0F / static_cast<float>(x.value().size())) : x; }

Var log_softmax(Var x) {
  const Matrix probabilities{x.tape->scratch(x.value().size()), x.rows(), x.cols()};
  const Var y = x.tape->record("the input of log_softmax", true, x.rows(), x.cols(), {x},
                               log_softmax_backward);
  if (!y) return y;
  y.node->saved = probabilities.data;
  const Matrix logs = y.node->value;
  for (int col = 0; col < logs.cols; ++col) {
    const Span<const float> scores = x.value().column(col);
    const float highest = *std::max_element(scores.begin(), scores.end());
    for (int row = 0; row < logs.rows; ++row) logs(row, col) = scores[row] - highest;
  }
  as_array(probabilities.flat()) = values(y).exp();
  for (int col = 0; col < logs.cols; ++col) {
    const float total = column_total(probabilities, col);
    const float log_total = std::log(total);
    for (float& value : logs.column(col)) value -= log_total;
    for (float& value : probabilities.column(col)) value /= total;
  }
  return y;
}

Var entropy(Var log_probabilities) {
  const ConstMatrix logs = log_probabilities.value();
  Tape& tape = *log_probabilities.tape;
  const Matrix probabilities{tape.scratch(logs.size()), logs.rows, logs.cols};
  const Var y = tape.record("the input of entropy", true, 1, logs.cols, {log_probabilities},
                            entropy_backward);
  if (!y) return y;
  y.node->saved = probabilities.data;
  as_array(probabilities.flat()) = values(log_probabilities).exp();
  for (int col = 0; col < logs.cols; ++col) {
    float total = 0.0F;
    for (int row = 0; row < logs.rows; ++row) total -= probabilities(row, col) * logs(row, col);
    y.node->value.data[col] = total;
  }
  return y;
}

Var squared_error(Var x, Span<const float> targets) {
  float* saved = x.tape->scratch(targets.size());
  const Var result = x.tape->record("an input of squared_error", x.value().size() == targets.size(),
                                    1, 1, {x}, scale_saved_slopes);
  if (!result) return result;
  result.node->saved = saved;
  auto slopes = as_array(Span(saved, targets.size()));
  slopes = 2.0F * (values(x) - as_array(targets));
  values(result)[0] = 0.25F * slopes.square().sum();
  return result;
}

Var logistic_error(Var x, Span<const float> targets, Span<const float> trials) {
  const int count = x.value().size();
  const bool fits = targets.size() == count && (trials.empty() || trials.size() == count);
  float* saved = x.tape->scratch(count);
  const Var result =
      x.tape->record("an input of logistic_error", fits, 1, 1, {x}, scale_saved_slopes);
  if (!result) return result;
  result.node->saved = saved;
  auto slopes = as_array(Span(saved, count));
  if (trials.empty()) {
    slopes.setOnes();
  } else {
    slopes = as_array(trials);
  }
  const auto logits = values(x);
  const auto softplus = logits.max(0.0F) + (1.0F + (-logits.abs()).exp()).log();
  values(result)[0] = (slopes * softplus - logits * as_array(targets)).sum();
  // Not through tanh, which would round away the small probabilities that this loss is for.
  slopes = slopes / (1.0F + (-logits).min(80.0F).exp()) - as_array(targets);
  return result;
}

}  // namespace rung
