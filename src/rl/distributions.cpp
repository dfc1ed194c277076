#include "rung/rl/distributions.hpp"

#include <cmath>

#include "rung/nn/operations.hpp"

namespace rung {
namespace {

// The node saves each action's standard score, then each dimension's 1 / sd.
void log_density_backward(Node& y) {
  Node* means = y.inputs[0];
  Node* log_sd = y.inputs[1];
  const int dims = log_sd->value.rows;
  const int count = y.value.cols;
  const auto* columns = static_cast<const int*>(y.data[0]);
  for (int dim = 0; dim < dims; ++dim) {
    const float* scores = y.saved + dim * count;
    if (means->needs_gradient()) {
      const Matrix sum = means->gradient_sum();
      const float inverse_sd = y.saved[dims * count + dim];
      for (int i = 0; i < count; ++i)
        sum(dim, columns[i]) += y.gradient_data[i] * scores[i] * inverse_sd;
    }
    if (log_sd->needs_gradient()) {
      float total = 0.0F;
      for (int i = 0; i < count; ++i) total += y.gradient_data[i] * (scores[i] * scores[i] - 1.0F);
      log_sd->gradient_sum()(dim, 0) += total;
    }
  }
}

}  // namespace

void draw_gaussians(ConstMatrix means, Span<const float> log_sd, Rng* rng, Matrix actions,
                    Span<float> log_densities) {
  log_densities.fill(0.0F);
  std::array<float, 2> noise{};
  int drawn = 0;
  for (int dim = 0; dim < actions.rows; ++dim) {
    const float sd = std::exp(log_sd[dim]);
    for (int col = 0; col < actions.cols; ++col, ++drawn) {
      if (rng != nullptr && drawn % 2 == 0) noise = rng->normal_pair();
      actions(dim, col) = means(dim, col) + sd * noise[drawn % 2];
      log_densities[col] += gaussian_log_density(noise[drawn % 2], log_sd[dim]);
    }
  }
}

Var gaussian_log_density(Var means, Var log_sd, ConstMatrix actions, Span<const int> columns) {
  const int dims = actions.rows;
  const int count = actions.cols;
  bool fits = means.rows() >= dims && log_sd.rows() == dims && log_sd.cols() == 1 &&
              columns.size() == count;
  for (const int column : columns) fits &= column >= 0 && column < means.cols();
  float* saved = means.tape->scratch(dims * (count + 1));
  const Var y = means.tape->record("an input of gaussian_log_density", fits, 1, count,
                                   {means, log_sd}, log_density_backward);
  if (!y) return y;
  y.node->saved = saved;
  y.node->data[0] = columns.data();
  const ConstMatrix centres = means.value();
  const Span<float> densities = y.node->value.flat();
  densities.fill(0.0F);
  for (int dim = 0; dim < dims; ++dim) {
    const float spread = log_sd.value()(dim, 0);
    const float inverse_sd = saved[dims * count + dim] = std::exp(-spread);
    for (int i = 0; i < count; ++i) {
      const float score = saved[dim * count + i] =
          (actions(dim, i) - centres(dim, columns[i])) * inverse_sd;
      densities[i] += gaussian_log_density(score, spread);
    }
  }
  return y;
}

Var gaussian_entropy(Var log_sd) {
  return scale(sum(log_sd), 1.0F, static_cast<float>(log_sd.rows()) * (0.5F + kHalfLogTwoPi));
}

}  // namespace rung
