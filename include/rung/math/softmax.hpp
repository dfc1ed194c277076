#pragma once

#include "rung/core/span.hpp"

namespace rung {

// Replaces scores with probabilities in proportion to exp(score). Returns log(sum(exp(score))).
float softmax(Span<float> scores);

}  // namespace rung
