#include "rung/math/mixture.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"

namespace rung {
namespace {

constexpr float kLogTwoPi = 1.83787707F;

void squared_distances(ConstMatrix points, Span<const float> centre, Span<float> out) {
  out.fill(0.0F);
  for (int dim = 0; dim < points.cols; ++dim)
    as_array(out) += (as_array(points.column(dim)) - centre[dim]).square();
}

}  // namespace

void GaussianMixture::copy_from(const GaussianMixture& other) {
  components_ = other.components_;
  weights_.copy_from(other.weights_);
  means_.copy_from(other.means_);
  factors_.copy_from(other.factors_);
}

// Eigen's Cholesky links malloc at run-time sizes, and gives up where this one floors the pivot.
void GaussianMixture::factorise(int component) const {
  const Matrix lower = factor(component);
  for (int col = 0; col < dims_; ++col) {
    for (int row = col; row < dims_; ++row) {
      float rest = lower(row, col);
      for (int k = 0; k < col; ++k) rest -= lower(row, k) * lower(col, k);
      lower(row, col) =
          row == col ? std::sqrt(std::max(kVarianceFloor, rest)) : rest / lower(col, col);
    }
  }
}

void GaussianMixture::draw(int component, Rng& rng, Span<float> point) const {
  point.copy_from(mean(component).first(point.size()));
  for (int col = 0; col < point.size(); ++col) {
    const float noise = rng.normal();
    for (int row = col; row < point.size(); ++row)
      point[row] += factor(component)(row, col) * noise;
  }
}

float GaussianMixture::distance_squared(int component, Span<float> point) const {
  const Matrix lower = factor(component);
  float total = 0.0F;
  for (int row = 0; row < point.size(); ++row) {
    point[row] -= mean(component)[row];
    for (int col = 0; col < row; ++col) point[row] -= lower(row, col) * point[col];
    point[row] /= lower(row, row);
    total += point[row] * point[row];
  }
  return total;
}

void GaussianMixture::fields(Archive& archive) {
  archive.field(components_, 0, weights_.size());
  archive.array(weights_);
  archive.array(means_);
  archive.array(factors_);
}

void MixtureFit::seed(ConstMatrix points, int components, Rng& rng, GaussianMixture& mixture) {
  const Span<float> nearest = totals_.row(0, points.rows);
  const Span<float> spare = totals_.row(1, points.rows);
  mixture.resize(components);
  int chosen = rng.below(points.rows);
  for (int component = 0; component < components; ++component) {
    for (int dim = 0; dim < points.cols; ++dim) mixture.mean(component)[dim] = points(chosen, dim);
    squared_distances(points, mixture.mean(component), component == 0 ? nearest : spare);
    if (component > 0) as_array(nearest) = as_array(nearest).min(as_array(spare));
    as_array(spare) = as_array(nearest) + 1e-12F;
    as_array(spare) /= as_array(spare).sum();
    chosen = rng.categorical(spare);
  }
}

void MixtureFit::cluster(ConstMatrix points, GaussianMixture& mixture) {
  const Matrix table = shares(points, mixture.components());
  for (int component = 0; component < table.cols; ++component) {
    squared_distances(points, mixture.mean(component), table.column(component));
  }
  for (int point = 0; point < table.rows; ++point) {
    int best = 0;
    for (int component = 1; component < table.cols; ++component) {
      if (table(point, component) < table(point, best)) best = component;
    }
    for (int component = 0; component < table.cols; ++component)
      table(point, component) = component == best ? 1.0F : 0.0F;
  }
  maximise(points, mixture);
}

float MixtureFit::improve(ConstMatrix points, GaussianMixture& mixture) {
  const float likelihood = expect(points, mixture);
  maximise(points, mixture);
  return likelihood;
}

float MixtureFit::information_criterion(ConstMatrix points, const GaussianMixture& mixture) {
  const int dims = points.cols;
  const int parameters = mixture.components() * (dims * (dims + 1) / 2 + dims + 1) - 1;
  return 2.0F * (static_cast<float>(parameters) -
                 expect(points, mixture) * static_cast<float>(points.rows));
}

float MixtureFit::expect(ConstMatrix points, const GaussianMixture& mixture) {
  const Matrix table = shares(points, mixture.components());
  const Matrix whitened{centred_.data(), points.rows, points.cols};
  auto highest = as_array(totals_.row(0, points.rows));
  auto total = as_array(totals_.row(1, points.rows));
  highest.setConstant(-1e30F);
  for (int component = 0; component < table.cols; ++component) {
    const Matrix lower = mixture.factor(component);
    auto log_density = as_array(table.column(component));
    float constant = std::log(mixture.weight(component));
    for (int dim = 0; dim < points.cols; ++dim)
      constant -= 0.5F * kLogTwoPi + std::log(lower(dim, dim));
    log_density.setConstant(constant);
    for (int dim = 0; dim < points.cols; ++dim) {
      auto score = as_array(whitened.column(dim));
      score = as_array(points.column(dim)) - mixture.mean(component)[dim];
      for (int earlier = 0; earlier < dim; ++earlier)
        score -= lower(dim, earlier) * as_array(whitened.column(earlier));
      score *= 1.0F / lower(dim, dim);
      log_density -= 0.5F * score.square();
    }
    highest = highest.max(log_density);
  }
  total.setZero();
  for (int component = 0; component < table.cols; ++component) {
    auto share = as_array(table.column(component));
    // The floor keeps later products clear of subnormal numbers.
    share = (share - highest).max(-40.0F).exp();
    total += share;
  }
  for (int component = 0; component < table.cols; ++component)
    as_array(table.column(component)) /= total;
  return (highest + total.log()).mean();
}

void MixtureFit::maximise(ConstMatrix points, GaussianMixture& mixture) {
  const Matrix table = shares(points, mixture.components());
  const Matrix centred{centred_.data(), points.rows, points.cols};
  for (int component = 0; component < table.cols; ++component) {
    const auto share = as_array(table.column(component));
    const float count = share.sum() + 1e-6F;
    mixture.weight(component) = count / static_cast<float>(points.rows);
    const Matrix covariance = mixture.factor(component);
    for (int row = 0; row < points.cols; ++row) {
      const float mean = mixture.mean(component)[row] =
          (share * as_array(points.column(row))).sum() / count;
      as_array(centred.column(row)) = as_array(points.column(row)) - mean;
      for (int col = 0; col <= row; ++col) {
        covariance(row, col) =
            (share * as_array(centred.column(row)) * as_array(centred.column(col))).sum() / count;
      }
      covariance(row, row) += GaussianMixture::kVarianceFloor;
    }
    mixture.factorise(component);
  }
}

}  // namespace rung
