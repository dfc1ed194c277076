#include "rung/rl/advantages.hpp"

namespace rung {

void estimate_advantages(Span<const float> rewards, Span<const float> values,
                         Span<const int> successors, float discount, float lambda,
                         Span<float> advantages) {
  for (int step = rewards.size() - 1; step >= 0; --step) {
    const int next = successors[step];
    const float future = next == kNoStep ? 0.0F : values[next] + lambda * advantages[next];
    advantages[step] = rewards[step] + discount * future - values[step];
  }
}

}  // namespace rung
