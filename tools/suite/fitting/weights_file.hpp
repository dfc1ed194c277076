// The general model as text that C++ can include: a line of numbers for each row of W.
#pragma once

#include <string>

#include "rung/core/eigen.hpp"
#include "rung/teach/scorer.hpp"

namespace rung::suite {

using Weights = Eigen::Matrix<float, Output::count, Cue::count, Eigen::RowMajor>;

Weights read_weights(const std::string& path);
void write_weights(const std::string& path, const Weights& weights);

}  // namespace rung::suite
