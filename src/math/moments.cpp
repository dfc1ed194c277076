#include "rung/math/moments.hpp"

#include <algorithm>

namespace rung {

void RunningMoments::add(Span<const float> sample) {
  count_ = std::min(count_ + 1, kLongestMemory);
  const float weight = 1.0F / static_cast<float>(count_);
  for (int i = 0; i < sample.size(); ++i) {
    const float distance = sample[i] - mean_[i] - mean_error_[i];
    const float move = weight * distance + mean_error_[i];
    const float moved = mean_[i] + move;
    mean_error_[i] = move - (moved - mean_[i]);
    mean_[i] = moved;
    variance_[i] += weight * ((1.0F - weight) * distance * distance - variance_[i]);
  }
}

void RunningMoments::assign(int first, Span<const float> mean, Span<const float> variance,
                            int count) {
  mean_.slice(first, mean.size()).copy_from(mean);
  mean_error_.slice(first, mean.size()).fill(0.0F);
  variance_.slice(first, variance.size()).copy_from(variance);
  count_ = std::min(count, kLongestMemory);
}

void RunningMoments::assume_standard(int count) {
  mean_.first(count).fill(0.0F);
  mean_error_.first(count).fill(0.0F);
  variance_.first(count).fill(1.0F);
}

void RunningMoments::fields(Archive& archive) {
  archive.field(count_, 0, kLongestMemory);
  archive.array(mean_);
  if (archive.migrating()) {
    for (float& variance : variance_) archive.expect(archive.field(variance) >= 0.0F);
    if (archive.loading()) mean_error_.fill(0.0F);
    return;
  }
  archive.array(mean_error_);
  archive.array(variance_, 0.0F, 1e38F);
}

}  // namespace rung
