// Gaussian mixtures with full covariances, fitted by expectation-maximisation a step at a time.
//
// Points are the rows of a matrix, so that the arithmetic runs down its columns. They should be
// scaled to about the unit box. Squares are taken of centred values and the covariance has a
// floor, which is what keeps the fit from collapsing in single precision.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/core/matrix.hpp"
#include "rung/core/random.hpp"

namespace rung {

class GaussianMixture {
 public:
  static constexpr float kVarianceFloor = 1e-6F;

  constexpr GaussianMixture() = default;
  constexpr GaussianMixture(Arena& arena, int dims, int most_components)
      : dims_(dims),
        weights_(arena.take<float>(most_components)),
        means_(arena.take<float>(most_components * dims)),
        factors_(arena.take<float>(most_components * dims * dims)) {}

  int dims() const { return dims_; }
  int components() const { return components_; }
  void resize(int count) { components_ = count; }
  void copy_from(const GaussianMixture& other);

  float& weight(int component) const { return weights_[component]; }
  Span<float> mean(int component) const { return means_.row(component, dims_); }
  // The lower triangle L of the covariance L L'.
  Matrix factor(int component) const {
    return {factors_.row(component, dims_ * dims_).data(), dims_, dims_};
  }
  // Replaces the lower triangle of a covariance, written to factor(), with L.
  void factorise(int component) const;

  // These two cover the first point.size() dimensions, with the rest integrated out.
  void draw(int component, Rng& rng, Span<float> point) const;
  // The squared Mahalanobis distance. It overwrites the point.
  float distance_squared(int component, Span<float> point) const;

  void fields(Archive& archive);

 private:
  int dims_ = 0;
  int components_ = 0;
  Span<float> weights_;
  Span<float> means_;
  Span<float> factors_;
};

// The steps of a fit. Between two of them, all that matters is in the mixture.
class MixtureFit {
 public:
  constexpr MixtureFit() = default;
  constexpr MixtureFit(Arena& arena, int most_points, int dims, int most_components)
      : shares_(arena.take<float>(most_points * most_components)),
        centred_(arena.take<float>(most_points * dims)),
        totals_(arena.take<float>(2 * most_points)) {}

  // Chooses the means as k-means++ does.
  void seed(ConstMatrix points, int components, Rng& rng, GaussianMixture& mixture);
  // One step of k-means, after which each component describes its cluster.
  void cluster(ConstMatrix points, GaussianMixture& mixture);
  // One step of expectation-maximisation. Returns the mean log-likelihood before it.
  float improve(ConstMatrix points, GaussianMixture& mixture);
  // Akaike's information criterion: lower is better.
  float information_criterion(ConstMatrix points, const GaussianMixture& mixture);

 private:
  Matrix shares(ConstMatrix points, int components) const {
    return {shares_.data(), points.rows, components};
  }
  float expect(ConstMatrix points, const GaussianMixture& mixture);
  void maximise(ConstMatrix points, GaussianMixture& mixture);

  Span<float> shares_;
  Span<float> centred_;
  Span<float> totals_;
};

}  // namespace rung
