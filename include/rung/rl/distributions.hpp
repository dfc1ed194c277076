// The distributions that actions are drawn from. A choice is a softmax, which nn/operations.hpp
// covers; real actions are independent Gaussians whose spread does not depend on the state.
#pragma once

#include "rung/core/random.hpp"
#include "rung/nn/tape.hpp"

namespace rung {

// Learning keeps a log standard deviation between these.
inline constexpr float kMinLogSd = -7.0F;
inline constexpr float kMaxLogSd = 7.0F;

inline constexpr float kHalfLogTwoPi = 0.918938533F;

inline float gaussian_log_density(float standard_score, float log_sd) {
  return -0.5F * standard_score * standard_score - log_sd - kHalfLogTwoPi;
}

// Draws each column of `actions` around that column's first rows in `means`, or takes the means
// if `rng` is null. Gives each column's log density.
void draw_gaussians(ConstMatrix means, Span<const float> log_sd, Rng* rng, Matrix actions,
                    Span<float> log_densities);

// A row with the log density of each column of `actions`. Column i has its means in the first
// rows of column columns[i] of `means`.
Var gaussian_log_density(Var means, Var log_sd, ConstMatrix actions, Span<const int> columns);
// The entropy of one draw.
Var gaussian_entropy(Var log_sd);

}  // namespace rung
