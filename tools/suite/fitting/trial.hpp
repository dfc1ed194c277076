// One lifetime on a training family, under given weights of the general model or under `uniform`.
#pragma once

#include "../training/training.hpp"
#include "weights_file.hpp"

namespace rung::suite {

using CueMoments = Eigen::Matrix<float, Cue::count, Cue::count>;

struct TrialResult {
  float steps = 0.0F;  // Until it was solved. An unsolved lifetime counts twice its budget.
  bool solved = false;
  CueMoments moments = CueMoments::Zero();  // The mean of c c^T over the lifetime's steps.
};

// The training families take turns, so a seed alone names a problem.
int family_of(std::uint64_t seed);
DrawnProblem training_problem(std::uint64_t seed);

TrialResult run_general(const DrawnProblem& drawn, const Weights& weights, std::uint64_t seed);
TrialResult run_uniform(const DrawnProblem& drawn, std::uint64_t seed);

}  // namespace rung::suite
