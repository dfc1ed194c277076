#include "rung/teach/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr float kMeanEpisodes = 10.0F;
// For each episode of a task: how fast its two slower grades follow.
constexpr float kSlowRate = 0.08F;
constexpr float kSlowerRate = 0.012F;
constexpr float kPracticeTicks = 24.0F;
constexpr float kFirstTries = 16.0F;
constexpr float kForgiveness = 8.0F;
constexpr float kMostEffort = 1.4F;  // Even then a task stays ahead of one that never varies.
constexpr float kNoSpread = 0.05F;
constexpr float kMonotonyRate = 0.1F;

}  // namespace

float Standards::grade(float success, float total_return) const {
  const float scaled = judge.returns().scale(total_return);
  if (judge.from_return()) return scaled;
  return success + (1.0F - success) * failure_credit * scaled;
}

float Standards::spread(const Evidence& evidence) const {
  const float range = judge.returns().high() - judge.returns().low();
  const float of_returns = range > 0.0F ? std::sqrt(evidence.return_variance) / range : 0.0F;
  const float of_success = std::sqrt(std::max(evidence.success * (1.0F - evidence.success), 0.0F));
  return std::min(std::max(of_returns, of_success), 1.0F);
}

// The constants inside the logarithms keep them from falling without limit.
void Standards::describe(const Evidence& evidence, float forecast, Features& features) const {
  const float trust = evidence.episodes / (evidence.episodes + scorer.controls().prior_episodes);
  const auto backed = [&](float seen, float expected) {
    return expected + trust * (seen - expected);
  };
  const float chance = backed(grade(evidence.success, evidence.mean_return), forecast);
  const float seen_spread = spread(evidence);
  const float variance = backed(seen_spread * seen_spread, forecast * (1.0F - forecast));
  features[Feature::log_chance] = std::log(chance + 0.02F);
  features[Feature::log_failure] = std::log(1.02F - chance);
  features[Feature::chance] = 2.0F * chance;
  // Lengths may differ by far more than they did in training, and must not drown all else.
  const float length = std::log((evidence.steps + 1.0F) / (usual_steps + 1.0F));
  // Episodes that all end alike teach nothing, so it is no merit that they are short.
  const float merit = length < 0.0F ? seen_spread / (seen_spread + kNoSpread) : 1.0F;
  features[Feature::length] = trust * merit * std::clamp(length, -2.0F, 2.0F);
  features[Feature::practice] = std::log(1.0F + evidence.practice);
  features[Feature::spread] = std::log(std::sqrt(std::max(variance, 0.0F)) + 0.03F);
}

void TrackRecord::add(const Result& result, const Standards& standards, float memory_ticks) {
  const float pace = standards.clock.pace;
  latest_ = evidence(standards, memory_ticks);
  last_tick_ = standards.clock.ticks;
  latest_.practice += pace;
  // The means span more than this task's lessons that run at once, so that neither the first to end
  // nor the stragglers, after its share has fallen, can sway them.
  const float share = std::min(latest_.practice / (kPracticeTicks * Clock::kTickEpisodes), 1.0F);
  const float window =
      std::max(kMeanEpisodes / pace, 2.0F * std::sqrt(share) * standards.concurrency);
  latest_.episodes = latest_.episodes * (1.0F - 1.0F / window) + 1.0F;
  const float weight = 1.0F / latest_.episodes;
  const float surprise = result.total_return - latest_.mean_return;
  latest_.return_variance =
      (1.0F - weight) * (latest_.return_variance + weight * surprise * surprise);
  latest_.mean_return += weight * surprise;
  latest_.success += weight * ((result.from_return ? 0.0F : result.success) - latest_.success);
  latest_.steps += weight * (static_cast<float>(result.steps) - latest_.steps);

  // These two start as plain means, so that a task's first episodes do not look like progress.
  tries_ = std::min(tries_ + 1.0F, 1.0F / (kSlowerRate * pace));
  const float latest = standards.grade(result.success, result.total_return);
  slow_grade_ += std::max(kSlowRate * pace, 1.0F / tries_) * (latest - slow_grade_);
  slower_grade_ += (latest - slower_grade_) / tries_;

  // Effort is forgiven as the task reaches new heights, so a slow task lasts and a coin toss does
  // not.
  const float rise = tries_ > kFirstTries ? std::max(slower_grade_ - best_grade_, 0.0F) : 0.0F;
  best_grade_ = tries_ > kFirstTries ? best_grade_ + rise : slower_grade_;
  effort_ =
      std::clamp(effort_ + 2.0F * effort_of(slow_grade_, standards.clock) - kForgiveness * rise,
                 0.0F, kMostEffort);
  // Unlike the evidence it does not fade, so a task that has never varied is tried ever more
  // seldom.
  const bool varies = standards.spread(latest_) > kNoSpread;
  monotony_ += varies ? -0.5F * monotony_ : kMonotonyRate * pace * (1.0F - monotony_);
}

Evidence TrackRecord::evidence(const Standards& standards, float memory_ticks) const {
  const auto idle = static_cast<float>(standards.clock.ticks - last_tick_);
  Evidence now = latest_;
  now.episodes /= 1.0F + idle / memory_ticks;
  now.practice /= 1.0F + idle / kPracticeTicks;
  return now;
}

// Dividing by p (1 - p) makes it about the rise of the logit, as it is over a box.
float TrackRecord::progress() const {
  return squash(2.0F * (slow_grade_ - slower_grade_) /
                (slower_grade_ * (1.0F - slower_grade_) + 0.05F));
}

float TrackRecord::score(const Standards& standards, float memory_ticks, float forecast) const {
  Features features{};
  // A task that has long gone the same way is expected to go on so.
  const float usual = standards.grade(latest_.success, latest_.mean_return);
  standards.describe(evidence(standards, memory_ticks), forecast + monotony_ * (usual - forecast),
                     features);
  features[Feature::progress] = 2.0F * progress();
  features[Feature::effort] = 2.0F * effort_;
  features[Feature::monotony] = 2.0F * monotony_;
  return standards.scorer.score(features);
}

void TrackRecord::fields(Archive& archive) {
  const auto within = [&](float& value, float low, float high) {
    archive.expect(is_within(archive.field(value), low, high));
  };
  for (float* count : {&latest_.episodes, &latest_.practice, &latest_.steps, &tries_})
    within(*count, 0.0F, kMaxMagnitude);
  // Rounding may carry a mean a little past the values that it is a mean of.
  for (float* share : {&latest_.success, &slow_grade_, &slower_grade_, &best_grade_, &monotony_})
    within(*share, -1e-3F, 1.001F);
  within(effort_, 0.0F, kMostEffort);
  within(latest_.mean_return, -2.0F * kMaxMagnitude, 2.0F * kMaxMagnitude);
  within(latest_.return_variance, 0.0F, 16.0F * kMaxMagnitude * kMaxMagnitude);
  archive.field(last_tick_);
}

}  // namespace rung
