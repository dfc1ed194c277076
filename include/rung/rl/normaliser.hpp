// Scales observations to zero mean and unit variance. It is part of a policy: saved and exported
// with the weights, and frozen whenever the policy only acts.
#pragma once

#include <algorithm>
#include <cmath>

#include "rung/core/span.hpp"
#include "rung/core/status.hpp"

namespace rung {

struct Normaliser {
  static constexpr float kLimit = 10.0F;

  // Both empty if observations are used as they come.
  Span<const float> mean;
  Span<const float> variance;

  Status check() const;
  // For some of the inputs.
  Normaliser slice(int first, int count) const {
    if (mean.empty()) return {};
    return {mean.slice(first, count), variance.slice(first, count)};
  }

  void apply(Span<float> observation) const {
    for (int i = 0; i < mean.size(); ++i) {
      const float scaled = (observation[i] - mean[i]) / std::sqrt(variance[i] + 1e-8F);
      // The policy has learned nothing about an input that never varied.
      observation[i] = variance[i] > 0.0F ? std::clamp(scaled, -kLimit, kLimit) : 0.0F;
    }
  }
};

}  // namespace rung
