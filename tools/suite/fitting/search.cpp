#include "search.hpp"

#include <cmath>

namespace rung::suite {
namespace {

// Far above the seeds of any comparison.
constexpr std::uint64_t kFirstSeed = 1ULL << 40U;
// One lifetime that fails by bad luck must not outweigh many others.
constexpr float kLargestDifference = 1.5F;
// A direction of the cues with less than this mean square is left out of a pair's estimate.
constexpr float kLeastFelt = 0.03F;
constexpr float kGainRate = 0.015F;
// A family with this gain has the weight 1.
constexpr float kUsualGain = 0.3F;

float weight_of_family(float gain) {
  return std::clamp(std::exp(2.0F * (kUsualGain - gain)), 0.7F, 2.0F);
}

// M (M + kLeastFelt)^-1, which keeps the directions that M has much of. Newton's iteration for the
// inverse needs only products.
CueMoments soft_projection(const CueMoments& moments) {
  const CueMoments identity = CueMoments::Identity();
  const CueMoments shifted = moments + kLeastFelt * identity;
  CueMoments inverse = identity / shifted.trace();
  for (int round = 0; round < 16; ++round)
    inverse = inverse.lazyProduct((2.0F * identity - shifted.lazyProduct(inverse)).eval()).eval();
  return identity - kLeastFelt * inverse;
}

}  // namespace

Search::Search(const SearchConfig& config, const Weights& start)
    : config_(config),
      start_(start),
      weights_(start),
      average_(start),
      gains_(training_families().size(), kUsualGain) {
  noise_sizes_.setConstant(config.noise * config.cue_noise);
  // The shares must swing from nearly none to nearly all as the cues change.
  for (const int row : {Output::aim_share, Output::search_share}) noise_sizes_.row(row) *= 3.0F;
  // These tell kinds of problem apart, which may need quite different rules.
  for (const int kind : {Cue::return_only, Cue::unrelated_tasks, Cue::whole_space})
    noise_sizes_.col(kind).setConstant(0.9F * config.noise);
  noise_sizes_.col(Cue::one).setConstant(config.noise);
}

Search::Pair Search::run_pair(std::uint64_t seed, bool with_uniform) const {
  const DrawnProblem drawn = training_problem(seed);
  Weights noise = Weights::Zero();
  add_noise({noise.data(), Scorer::kWeights}, 1.0F, seed);
  const Weights change = noise.cwiseProduct(noise_sizes_);
  const TrialResult plus = run_general(drawn, weights_ + change, seed);
  const TrialResult minus = run_general(drawn, weights_ - change, seed);

  if (plus.moments(Cue::one, Cue::unrelated_tasks) > 0.0F) {
    noise.middleRows(Feature::distance, Feature::count - Feature::distance).setZero();
    noise.middleRows(Output::first_for_contexts, Output::first_memory - Output::first_for_contexts)
        .setZero();
  }
  const CueMoments moments = 0.5F * (plus.moments + minus.moments);
  CueMoments projection;
  for (int row = 0; row < Output::count; ++row) {
    const auto sizes = (noise_sizes_.row(row) / config_.noise).eval();
    if (row == 0 || noise_sizes_.row(row) != noise_sizes_.row(row - 1))
      projection = soft_projection(sizes.asDiagonal() * moments * sizes.asDiagonal());
    noise.row(row) = noise.row(row).lazyProduct(projection).eval();
  }
  const float difference =
      std::clamp(std::log(plus.steps / minus.steps), -kLargestDifference, kLargestDifference);
  Pair pair{0.5F * difference * noise, std::nullopt};
  if (with_uniform)
    pair.gain = std::log(run_uniform(drawn, seed).steps / std::sqrt(plus.steps * minus.steps));
  return pair;
}

void Search::run_generation(host::ThreadPool& pool) {
  const std::uint64_t first_seed =
      kFirstSeed +
      static_cast<std::uint64_t>(config_.first_generation + generations_) * config_.pairs;
  const auto families = static_cast<int>(gains_.size());
  Weights gradient = Weights::Zero();
  pool.in_order(
      config_.pairs,
      // Each family meets `uniform` once in a generation.
      [&](int index) { return run_pair(first_seed + index, index < families); },
      [&](int index, const Pair& pair) {
        float& gain = gains_[family_of(first_seed + index)];
        gradient += weight_of_family(gain) / static_cast<float>(config_.pairs) * pair.gradient;
        if (pair.gain) gain += kGainRate * (*pair.gain - gain);
      });

  const auto done = static_cast<float>(generations_++);
  const float left = 1.0F - done / static_cast<float>(config_.generations);
  const float rate = config_.rate * std::min(0.25F + left, 1.0F);
  Weights pull = config_.shrinkage * (weights_ - start_);
  pull.col(Cue::one).setZero();
  weights_ -= rate * (gradient.cwiseProduct(noise_sizes_) + pull);
  average_ += 5.0F / (done + 5.0F) * (weights_ - average_);
}

void Search::fields(Archive& archive) {
  archive.section("search", 1, Keep::essential, [&] {
    archive.depends_on("the starting weights", Span<const float>(start_.data(), Scorer::kWeights));
    config_.settings(
        [&](const Setting& setting, auto value) { archive.depends_on(setting.name, value); });
    archive.field(generations_, 0, config_.generations);
    archive.array({weights_.data(), Scorer::kWeights});
    archive.array({average_.data(), Scorer::kWeights});
    archive.array(gains_);
  });
}

}  // namespace rung::suite
