#include "rung/teach/scorer.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"

namespace rung {
namespace {

constexpr float kGeneralWeights[] = {
#include "general_model.inc"
};
static_assert(std::size(kGeneralWeights) == Scorer::kWeights);

// The share of the way to its input that each recurrent unit goes in one tick.
constexpr std::array<float, Cue::count - Cue::first_memory> kMemoryRates{0.1F, 0.03F, 0.008F};
constexpr float kLargestOutput = 8.0F;
constexpr float kLargestCue = 100.0F;

}  // namespace

float logistic(float logit) { return 1.0F / (1.0F + std::exp(-std::clamp(logit, -30.0F, 30.0F))); }

Span<const float> Scorer::general_weights() { return kGeneralWeights; }

void Scorer::start(Span<const float> weights) {
  weights_ = weights.first(kWeights);
  cues_ = {};
}

void Scorer::tick(const Cues& cues) {
  std::copy_n(cues.begin(), Cue::first_memory, cues_.begin());
  for (int unit = 0; unit < static_cast<int>(kMemoryRates.size()); ++unit) {
    float& memory = cues_[Cue::first_memory + unit];
    memory += kMemoryRates[unit] * (2.0F * squash(output(Output::first_memory + unit)) - memory);
  }
  derive();
}

float Scorer::score(const Features& features) const {
  using Vector = Eigen::Map<const Eigen::Matrix<float, Feature::count, 1>>;
  return std::clamp(Vector(coefficients_.data()).dot(Vector(features.data())), -kLargestScore,
                    kLargestScore);
}

void Scorer::fields(Archive& archive) {
  archive.array(cues_, -kLargestCue, kLargestCue);
  if (archive.loading()) derive();
}

float Scorer::output(int row) const {
  using Vector = Eigen::Map<const Eigen::Matrix<float, Cue::count, 1>>;
  const float sum = Vector(weights_.row(row, Cue::count).data()).dot(Vector(cues_.data()));
  return std::clamp(sum, -kLargestOutput, kLargestOutput);
}

// An output of 0 gives a middling value, and a change of 1 is a clear change but not a wild one.
void Scorer::derive() {
  for (int feature = 0; feature < Feature::count; ++feature)
    coefficients_[feature] = output(feature);
  const auto share = [&](int row) { return logistic(output(row)); };
  const auto factor = [&](int row) { return std::exp(0.6F * output(row)); };
  // Neither the aim nor the search ever stops, since the model would then go blind to them.
  controls_.aim_share = 0.015F + 0.975F * share(Output::aim_share);
  controls_.search_share =
      (1.0F - controls_.aim_share) * (0.01F + 0.98F * share(Output::search_share));
  controls_.prior_episodes = 1.5F * factor(Output::prior_episodes);
  controls_.failure_credit = 0.8F * share(Output::failure_credit);
  if (cues_[Cue::unrelated_tasks] > 0.0F) return;
  controls_.step = std::min(0.06F * factor(Output::step), 0.5F);
  controls_.pull = 0.1F + 0.1F * output(Output::pull);
  controls_.pull_spread = 0.15F * factor(Output::pull_spread);
  controls_.fresh_share = share(Output::fresh_share);
  controls_.line_share = (1.0F - controls_.fresh_share) * share(Output::line_share);
  controls_.line_reach = factor(Output::line_reach);
  controls_.probe_share = share(Output::probe_share);
  controls_.candidate_parents = share(Output::candidate_parents);
  controls_.retreat_share = share(Output::retreat_share);
  controls_.sharpness = 60.0F * factor(Output::sharpness);
  controls_.level_drift = 0.004F * std::exp(output(Output::level_drift));
  controls_.shape_drift = 3e-4F * std::exp(output(Output::shape_drift));
  controls_.slope = 1.5F + 0.6F * output(Output::slope);
  controls_.decisiveness = 4.0F * factor(Output::decisiveness);
  controls_.effort_aversion = 1.0F + output(Output::effort_aversion);
}

}  // namespace rung
