#include "rung/teach/success.hpp"

#include <algorithm>

namespace rung {
namespace {

// The range of returns lasts this many episodes, or this many for each environment if that is more.
constexpr float kRangeEpisodes = 4000.0F;
constexpr float kRangeRounds = 8.0F;

}  // namespace

float RecentRange::scale(float value) const {
  return high_ > low_ ? std::clamp((value - low_) / (high_ - low_), 0.0F, 1.0F) : 0.0F;
}

void RecentRange::add(float value, float memory) {
  if (!started_) low_ = high_ = value;
  started_ = true;
  const float width = high_ - low_;
  if (width > 0.0F) value = std::clamp(value, low_ - width, high_ + width);
  low_ = std::min(value, low_ + (value - low_) / memory);
  high_ = std::max(value, high_ + (value - high_) / memory);
}

void RecentRange::fields(Archive& archive) {
  const float low = archive.field(low_);
  const float high = archive.field(high_);
  archive.expect(is_usable(low) && is_usable(high));
  archive.field(started_);
}

void SuccessJudge::start(const SuccessConfig& config) {
  returns_ = {};
  threshold_ = config.threshold.value_or(0.0F);
  has_threshold_ = config.threshold.has_value();
  source_ = config.source;
  reported_ = false;
}

Result SuccessJudge::judge(const Episode& episode, float concurrency) {
  const float value = episode.total_return;
  returns_.add(value, std::max(kRangeEpisodes, kRangeRounds * concurrency));
  const bool was_from_return = from_return();
  reported_ = reported_ || episode.success || episode.grade;
  float success = episode.grade.value_or(episode.success ? 1.0F : 0.0F);
  if (has_threshold_) success = value >= threshold_ ? 1.0F : 0.0F;
  if (from_return()) success = returns_.scale(value);
  return {value, episode.steps, success, from_return(), was_from_return && !from_return()};
}

bool SuccessJudge::from_return() const {
  return !has_threshold_ && (source_ == SuccessSource::scaled_return ||
                             (source_ == SuccessSource::automatic && !reported_));
}

void SuccessJudge::fields(Archive& archive) {
  returns_.fields(archive);
  archive.field(reported_);
}

}  // namespace rung
