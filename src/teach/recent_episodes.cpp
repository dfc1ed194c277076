#include "rung/teach/recent_episodes.hpp"

#include <algorithm>

#include "rung/core/eigen.hpp"
#include "rung/core/finite.hpp"

namespace rung {
namespace {

// Dropping several at once keeps the columns in order at little cost.
constexpr int kDropped = RecentEpisodes::kCapacity / 8;
// A point from a checkpoint of another box may lie outside [0, 1].
constexpr float kFarthest = 100.0F;

}  // namespace

void RecentEpisodes::add(Span<const float> point, const Result& result) {
  if (size_ == kCapacity) {
    // Each column's end is overwritten by the next one's start, and is not used.
    std::copy(table_.begin() + kDropped, table_.end(), table_.begin());
    size_ -= kDropped;
    for (int index = 0; index < dims_ + kOtherColumns; ++index)
      table_.slice(index * kCapacity + size_, kDropped).fill(0.0F);
  }
  const int last = size_++;
  column(kSuccess)[last] = result.from_return ? 0.0F : result.success;
  column(kReturn)[last] = result.total_return;
  column(kSteps)[last] = static_cast<float>(result.steps);
  for (int dim = 0; dim < dims_; ++dim) column(kOtherColumns + dim)[last] = point[dim];
}

void RecentEpisodes::copy_point(int episode, Span<float> point) const {
  for (int dim = 0; dim < dims_; ++dim) point[dim] = column(kOtherColumns + dim)[episode];
}

Evidence RecentEpisodes::near(Span<const float> point, Span<const float> relevance,
                              float sharpness) const {
  if (size_ == 0) return {};
  auto weights = as_array(column(kWeight));
  weights.setOnes();
  for (int dim = 0; dim < dims_; ++dim) {
    const float scale = relevance[dim] * sharpness;
    weights += (as_array(column(kOtherColumns + dim)) - point[dim]).square() * scale;
  }
  weights = weights.square().inverse();
  Evidence evidence;
  evidence.practice = weights.sum();
  weights.head(size_ / 2) *= 0.5F;
  evidence.episodes = std::max(weights.sum(), 1e-30F);
  const auto mean_of = [&](const auto& values) {
    return (weights * values).sum() / evidence.episodes;
  };

  // Returns are taken from the latest one, so that a large offset costs no digits.
  const float origin = column(kReturn)[size_ - 1];
  const auto returns = as_array(column(kReturn)) - origin;
  const float mean = mean_of(returns);
  evidence.mean_return = origin + mean;
  evidence.return_variance = mean_of((returns - mean).square());
  evidence.success = mean_of(as_array(column(kSuccess)));
  evidence.steps = mean_of(as_array(column(kSteps)));
  return evidence;
}

void RecentEpisodes::rescale(int dim, std::array<float, 2> change) {
  for (float& coordinate : column(kOtherColumns + dim))
    coordinate = std::clamp(change[0] * coordinate + change[1], -kFarthest, kFarthest);
}

void RecentEpisodes::fields(Archive& archive) {
  archive.field(size_, 0, kCapacity);
  archive.array(table_.row(kSuccess, kCapacity), 0.0F, 1.0F);
  archive.array(table_.row(kReturn, kCapacity), -kMaxMagnitude, kMaxMagnitude);
  archive.array(table_.row(kSteps, kCapacity), 0.0F, kMaxMagnitude);
  archive.array(table_.slice(kOtherColumns * kCapacity, dims_ * kCapacity), -kFarthest, kFarthest);
}

}  // namespace rung
