// Generalised advantage estimation (Schulman et al., 2016).
#pragma once

#include "rung/core/span.hpp"

namespace rung {

inline constexpr int kNoStep = -1;

// successors[t] is the later step that continues step t's trajectory, or kNoStep, which cuts the
// trace. The value after a cut is zero, so a trajectory that was only interrupted carries the
// discounted value of its final observation in its last reward. `advantages` may be `rewards`.
void estimate_advantages(Span<const float> rewards, Span<const float> values,
                         Span<const int> successors, float discount, float lambda,
                         Span<float> advantages);

}  // namespace rung
