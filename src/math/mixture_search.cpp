#include "rung/math/mixture_search.hpp"

#include <cmath>

namespace rung {
namespace {

constexpr int kClusterSteps = 5;
// As in scikit-learn.
constexpr int kMostSteps = kClusterSteps + 100;
constexpr float kTolerance = 1e-3F;

}  // namespace

Matrix MixtureSearch::begin(int point_count, int fewest_components, int most_components) {
  point_count_ = point_count;
  components_ = fewest_components;
  last_components_ = most_components;
  step_ = 0;
  best_.resize(0);
  return points();
}

void MixtureSearch::advance(Rng& rng) {
  if (step_ == 0) {
    fit_.seed(points(), components_, rng, trial_);
    likelihood_ = -1e30F;
  }
  if (step_++ < kClusterSteps) return fit_.cluster(points(), trial_);
  const float earlier = likelihood_;
  likelihood_ = fit_.improve(points(), trial_);
  if (std::abs(likelihood_ - earlier) >= kTolerance && step_ < kMostSteps) return;

  const float criterion = fit_.information_criterion(points(), trial_);
  if (best_.components() == 0 || criterion < best_criterion_) {
    best_.copy_from(trial_);
    best_criterion_ = criterion;
  }
  components_ = components_ < last_components_ ? components_ + 1 : 0;
  step_ = 0;
}

void MixtureSearch::fields(Archive& archive, int most_components) {
  archive.array(points_);
  trial_.fields(archive);
  best_.fields(archive);
  archive.field(point_count_, 1, points_.size() / trial_.dims());
  archive.field(components_, 0, most_components);
  archive.field(last_components_, 0, most_components);
  archive.field(step_, 0, kMostSteps);
  archive.field(likelihood_);
  archive.field(best_criterion_);
}

}  // namespace rung
