#include "rung/meta/dials.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"
#include "rung/core/random.hpp"
#include "rung/teach/scorer.hpp"

namespace rung {
namespace {

struct Dial {
  struct Move {
    int output = 0;
    float amount = 0.0F;  // Added to that output by one turn.
  };
  std::array<Move, 2> moves;
  // The rough mean and standard deviation of the best setting, over the training families.
  float usual;
  float spread;
};

constexpr int kDialsForAnySpace = 8;
constexpr std::array<Dial, kDials> kTable{{
    {{{{Output::aim_share, 2.0F}}}, 0.0F, 1.6F},
    // With a survey, there is less to search for.
    {{{{Output::search_share, 1.5F}}}, -0.6F, 0.8F},
    // Easier tasks; and those that succeed about half of the time.
    {{{{Feature::chance, 2.5F}}}, 0.0F, 0.9F},
    {{{{Feature::log_chance, 1.2F}, {Feature::log_failure, 1.2F}}}, 0.4F, 0.7F},
    {{{{Feature::spread, 2.0F}}}, 0.3F, 0.9F},
    {{{{Feature::effort, 2.5F}}}, 0.0F, 0.9F},
    {{{{Feature::progress, 1.5F}}}, 0.0F, 0.8F},
    {{{{Output::failure_credit, 2.5F}}}, 0.0F, 1.1F},
    // The rest need contexts. With a survey, the line from the easiest task is a better guide.
    {{{{Feature::distance, 1.5F}}}, 0.0F, 1.1F},
    {{{{Feature::detour, 1.5F}}}, -0.5F, 1.2F},
    {{{{Output::line_share, 2.0F}, {Output::fresh_share, -1.5F}}}, 0.5F, 0.6F},
    {{{{Output::step, 1.5F}}}, 0.0F, 0.8F},
}};

// A turn of 1 away from the best setting adds about this to the logarithm of the cost.
constexpr float kCurvature = 0.03F;
// The noise of half a pair's excess is taken to be this, with the weight of a few pairs.
constexpr float kUsualNoise = 0.25F;
constexpr float kUsualPairs = 4.0F;
constexpr float kLargestExcess = 1.5F;
constexpr float kFarthestTurn = 3.0F;
constexpr int kSweeps = 40;

}  // namespace

void turn_dials(const Dials& dials, Span<float> weights) {
  for (int dial = 0; dial < kDials; ++dial) {
    for (const Dial::Move& move : kTable[dial].moves)
      weights.row(move.output, Cue::count)[Cue::one] += dials[dial] * move.amount;
  }
}

DialSearch::DialSearch(bool with_contexts) : used_(with_contexts ? kDials : kDialsForAnySpace) {}

Dials DialSearch::trial(const WeightNoise& noise) const {
  Rng rng(noise.seed, Stream::meta_training);
  Dials turns{};
  for (int dial = 0; dial < used_; ++dial)
    turns[dial] = rng.chance(0.5F) != noise.mirrored ? 1 : -1;
  return turns;
}

// Half the excess is 2 kCurvature (best_ - x) . turns, where x is the setting that is sought.
void DialSearch::credit(const WeightNoise& noise, float excess) {
  const Dials turns = trial(noise);
  const float half = 0.5F * std::clamp(excess, -kLargestExcess, kLargestExcess);
  float measure = -half / (2.0F * kCurvature);
  for (int dial = 0; dial < used_; ++dial) measure += best_[dial] * turns[dial];
  for (int dial = 0; dial < used_; ++dial) {
    measures_[dial] += turns[dial] * measure;
    for (int other = 0; other < used_; ++other)
      products_[dial][other] += turns[dial] * turns[other];
  }
  squares_ += half * half;
}

// It solves for one dial after another, which also keeps each within its range.
void DialSearch::settle() {
  const float pairs = products_[0][0];
  const float noise = (squares_ + kUsualPairs * kUsualNoise * kUsualNoise) / (pairs + kUsualPairs) /
                      (4.0F * kCurvature * kCurvature);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (int dial = 0; dial < used_; ++dial) {
      const float ridge = noise / (kTable[dial].spread * kTable[dial].spread);
      float left = measures_[dial] + ridge * (kTable[dial].usual - best_[dial]);
      for (int other = 0; other < used_; ++other) left -= products_[dial][other] * best_[other];
      best_[dial] = std::clamp(best_[dial] + left / (pairs + ridge), -kFarthestTurn, kFarthestTurn);
    }
  }
}

void DialSearch::fields(Archive& archive) {
  archive.array(best_, -kFarthestTurn, kFarthestTurn);
  for (int dial = 0; dial < kDials; ++dial)
    archive.array(products_[dial], -kMaxMagnitude, kMaxMagnitude);
  archive.array(measures_, -kMaxMagnitude, kMaxMagnitude);
  archive.array({&squares_, 1}, 0.0F, kMaxMagnitude);
}

}  // namespace rung
