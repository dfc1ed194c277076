// Finds the number of components too: it fits each in turn, and keeps the lowest AIC. One slice is
// one step of one fit.
#pragma once

#include "rung/math/mixture.hpp"

namespace rung {

class MixtureSearch {
 public:
  constexpr MixtureSearch() = default;
  constexpr MixtureSearch(Arena& arena, int most_points, int dims, int most_components)
      : points_(arena.take<float>(most_points * dims)),
        fit_(arena, most_points, dims, most_components),
        trial_(arena, dims, most_components),
        best_(arena, dims, most_components) {}

  // Returns the matrix to fill with the points, a row each.
  Matrix begin(int point_count, int fewest_components, int most_components);
  bool running() const { return components_ > 0; }
  void advance(Rng& rng);
  // Once it has stopped running.
  const GaussianMixture& best() const { return best_; }

  void fields(Archive& archive, int most_components);

 private:
  Matrix points() const { return {points_.data(), point_count_, trial_.dims()}; }

  Span<float> points_;
  MixtureFit fit_;
  GaussianMixture trial_;
  GaussianMixture best_;
  int point_count_ = 1;
  int components_ = 0;
  int last_components_ = 0;
  int step_ = 0;
  float likelihood_ = 0.0F;
  float best_criterion_ = 0.0F;
};

}  // namespace rung
