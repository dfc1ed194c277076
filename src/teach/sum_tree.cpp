#include "rung/teach/sum_tree.hpp"

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// A million such weights still sum to a float.
constexpr float kLargestWeight = 1e30F;
// Once a node holds less than this share of the weight, too few of a point's 24 bits are left.
constexpr float kCoarseShare = 0x1p-8F;

float usable_weight(float weight) {
  constexpr std::uint32_t kInfinityBits = 0x7F800000U;
  // Negative numbers and NaN have higher bits than infinity.
  return float_bits(weight) <= kInfinityBits ? std::min(weight, kLargestWeight) : 0.0F;
}

}  // namespace

void SumTree::set(int task, float weight) const {
  leaves()[task] = usable_weight(weight);
  recount(task);
}

void SumTree::rebuild() const {
  for (float& weight : leaves()) weight = usable_weight(weight);
  for (int node = size() - 1; node > 0; --node) nodes_[node] = sum(2 * node) + sum(2 * node + 1);
}

void SumTree::recount(int task) const {
  if (size() == 0) return;
  for (int node = (size() + task) / 2; node > 0; node /= 2)
    nodes_[node] = sum(2 * node) + sum(2 * node + 1);
}

int SumTree::find(float point, Rng& rng) const {
  float scale = total();
  float position = point * scale;
  int node = 1;
  while (node < size()) {
    if (nodes_[node] < kCoarseShare * scale) {
      scale = nodes_[node];
      position = rng.uniform() * scale;
    }
    const float left = sum(2 * node);
    // Rounding can carry the position past the end, but never into a branch without weight.
    const bool right = position >= left && sum(2 * node + 1) > 0.0F;
    position -= right ? left : 0.0F;
    node = 2 * node + (right ? 1 : 0);
  }
  return node - size();
}

}  // namespace rung
