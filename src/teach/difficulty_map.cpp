#include "rung/teach/difficulty_map.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

constexpr int kKnots = DifficultyMap::kKnots;
constexpr int kTerms = DifficultyMap::kTerms;

// What is expected before any episode.
constexpr float kFirstLevel = -2.5F;
constexpr float kLevelVariance = 3.0F;
constexpr float kKnotVariance = 0.4F;
constexpr float kSlopeVariance = 1.2F;
constexpr float kSurveyDoubt = 0.2F;  // The share of those variances that a survey leaves.
// A result that was almost certain still tells this much.
constexpr float kLeastInformation = 0.03F;
// Every dimension matters as if its curve spanned the root of this.
constexpr float kLeastRelevance = 0.3F;
// For each tick.
constexpr float kLagRate = 0.03F;
constexpr float kEffortKept = 0.998F;

constexpr float kLargestTerm = 1000.0F;

// The three terms of one dimension that a coordinate touches, and how much of each it takes.
struct Touch {
  std::array<int, 3> terms;
  std::array<float, 3> shares;

  Touch(int dim, float coordinate) {
    const float inside = std::clamp(coordinate, 0.0F, 1.0F);
    const float along = inside * (kKnots - 1);
    const int knot = std::min(static_cast<int>(along), kKnots - 2);
    const float past = along - static_cast<float>(knot);
    terms = {dim * kTerms + knot, dim * kTerms + knot + 1, dim * kTerms + kKnots};
    shares = {1.0F - past, past, 2.0F * inside - 1.0F};
  }
  float of(Span<const float> values) const {
    return shares[0] * values[terms[0]] + shares[1] * values[terms[1]] +
           shares[2] * values[terms[2]];
  }
};

float place_of(int knot) { return static_cast<float>(knot) / (kKnots - 1); }
float middle(const Interval& interval) { return 0.5F * (interval[0] + interval[1]); }

}  // namespace

void DifficultyMap::reset(Span<const Interval> aim, const Controls& controls, const Survey& survey,
                          const TaskSpace& space) {
  terms_.fill(0.0F);
  efforts_.fill(0.0F);
  const float doubt = survey.numbers.empty() ? 1.0F : kSurveyDoubt;
  for (int i = 0; i < variances_.size(); ++i)
    variances_[i] = doubt * (i % kTerms == kKnots ? kSlopeVariance : kKnotVariance);
  level_variance_ = kLevelVariance;
  if (survey.numbers.empty()) {
    expect_slopes(aim, controls);
  } else {
    follow_survey(survey, space);
  }
  earlier_terms_.copy_from(terms_);
  earlier_level_ = level_;
  summarise(aim, controls, 1.0F);
}

void DifficultyMap::expect_slopes(Span<const Interval> aim, const Controls& controls) {
  level_ = kFirstLevel;
  const float steepness = controls.slope / std::sqrt(static_cast<float>(aim.size()));
  for (int dim = 0; dim < aim.size(); ++dim) {
    const float side = 2.0F * middle(aim[dim]) - 1.0F;
    terms_[dim * kTerms + kKnots] = -steepness * side;
    level_ += 0.5F * steepness * side * side;
  }
}

// The survey's box may differ from this one, so its curves are read at this map's knots.
void DifficultyMap::follow_survey(const Survey& survey, const TaskSpace& space) {
  const TaskSpace surveyed = survey.low.empty() ? space : TaskSpace::box(survey.low, survey.high);
  level_ = std::clamp(survey.numbers[0], -kLargestTerm, kLargestTerm);
  for (int dim = 0; dim < space.dims; ++dim) {
    for (int knot = 0; knot < kKnots; ++knot) {
      const Touch touch(0, surveyed.to_unit(dim, space.from_unit(dim, place_of(knot))));
      const auto read_from = [&](int first) {
        return touch.shares[0] * survey.numbers[first + touch.terms[0]] +
               touch.shares[1] * survey.numbers[first + touch.terms[1]];
      };
      terms_[dim * kTerms + knot] =
          std::clamp(read_from(1 + 2 * dim * kKnots), -kLargestTerm, kLargestTerm);
      efforts_[dim * kTerms + knot] = std::clamp(read_from(1 + (2 * dim + 1) * kKnots), 0.0F, 1.0F);
    }
  }
}

void DifficultyMap::add_to_survey(Span<float> numbers, float weight) const {
  numbers[0] += weight * level_;
  for (int dim = 0; dim < relevance_.size(); ++dim) {
    for (int knot = 0; knot < kKnots; ++knot) {
      numbers[1 + 2 * dim * kKnots + knot] += weight * Touch(dim, place_of(knot)).of(terms_);
      numbers[1 + (2 * dim + 1) * kKnots + knot] += weight * efforts_[dim * kTerms + knot];
    }
  }
}

float DifficultyMap::learn(Span<const float> point, float grade, const Controls& controls,
                           const Clock& clock) {
  float logit = level_;
  float variance = level_variance_;
  for (int dim = 0; dim < point.size(); ++dim) {
    const Touch touch(dim, point[dim]);
    logit += touch.of(terms_);
    for (int i = 0; i < 3; ++i)
      variance += touch.shares[i] * touch.shares[i] * variances_[touch.terms[i]];
  }
  const float chance = logistic(logit);
  const float information = std::max(chance * (1.0F - chance), kLeastInformation);
  const float gain = 1.0F / (1.0F + information * variance);
  const auto correct = [&](float& term, float& uncertainty, float share) {
    const float reach = share * uncertainty;
    term = std::clamp(term + reach * gain * (grade - chance), -kLargestTerm, kLargestTerm);
    uncertainty = std::max(uncertainty - reach * reach * gain * information, 0.0F);
  };
  correct(level_, level_variance_, 1.0F);
  // A filter remembers for the inverse root of its drift. This stretches that by more than 1 /
  // pace, so that the level does not swing when a batch's failures all come before its successes.
  const float drift = controls.level_drift * clock.pace * clock.pace * std::sqrt(clock.pace);
  level_variance_ = std::min(level_variance_ + drift, kLevelVariance);
  for (int dim = 0; dim < point.size(); ++dim) {
    const Touch touch(dim, point[dim]);
    for (int i = 0; i < 3; ++i)
      correct(terms_[touch.terms[i]], variances_[touch.terms[i]], touch.shares[i]);
    for (int i = 0; i < 2; ++i) {
      float& effort = efforts_[touch.terms[i]];
      effort += effort_of(chance, clock) * touch.shares[i] * (1.0F - effort);
    }
  }
  return chance;
}

void DifficultyMap::tick(Span<const Interval> aim, const Controls& controls, const Clock& clock) {
  const float drift = controls.shape_drift * Clock::kTickEpisodes * clock.pace;
  earlier_level_ += kLagRate * (level_ - earlier_level_);
  for (int i = 0; i < terms_.size(); ++i) {
    variances_[i] = std::min(variances_[i] + drift, kSlopeVariance);
    earlier_terms_[i] += kLagRate * (terms_[i] - earlier_terms_[i]);
    efforts_[i] *= kEffortKept;
  }
  summarise(aim, controls);
}

DifficultyMap::Reading DifficultyMap::read(Span<const float> point) const {
  Reading reading{level_};
  float earlier = earlier_level_;
  for (int dim = 0; dim < point.size(); ++dim) {
    const Touch touch(dim, point[dim]);
    reading.logit += touch.of(terms_);
    earlier += touch.of(earlier_terms_);
    reading.effort += relevance_[dim] * touch.of(efforts_);
  }
  reading.progress = squash(reading.logit - earlier);
  return reading;
}

float DifficultyMap::guess_easiest(int dim, const Controls& controls, Rng& rng) const {
  const auto guess = [&](int term) {
    const int i = dim * kTerms + term;
    return terms_[i] + std::sqrt(variances_[i]) * bell(rng) -
           controls.effort_aversion * efforts_[i];
  };
  const float slope = guess(kKnots);
  std::array<float, kKnots> ease{};
  for (int knot = 0; knot < kKnots; ++knot)
    ease[knot] = guess(knot) + slope * (2.0F * place_of(knot) - 1.0F);
  return place_of(static_cast<int>(std::max_element(ease.begin(), ease.end()) - ease.begin()));
}

// The easiest coordinate is a softmax over the knots and the aim, which counts twice. A place that
// has taken much effort counts as harder, so that a coin toss does not pass for the way in.
void DifficultyMap::summarise(Span<const Interval> aim, const Controls& controls, float rate) {
  float total = 0.0F;
  for (int dim = 0; dim < aim.size(); ++dim) {
    std::array<float, kKnots + 1> places{};
    std::array<float, kKnots + 1> ease{};
    for (int i = 0; i <= kKnots; ++i) {
      places[i] = i < kKnots ? place_of(i) : middle(aim[dim]);
      const Touch touch(dim, places[i]);
      ease[i] = touch.of(terms_) - controls.effort_aversion * touch.of(efforts_);
    }
    const auto [lowest, highest] = std::minmax_element(ease.begin(), ease.end());
    float weights = 0.0F;
    float sum = 0.0F;
    for (int i = 0; i <= kKnots; ++i) {
      const float weight =
          (i < kKnots ? 1.0F : 2.0F) * std::exp(controls.decisiveness * (ease[i] - *highest));
      weights += weight;
      sum += weight * places[i];
    }
    easiest_[dim] += rate * (sum / weights - easiest_[dim]);
    total += relevance_[dim] = (*highest - *lowest) * (*highest - *lowest) + kLeastRelevance;
  }
  for (float& share : relevance_) share /= total;
}

void DifficultyMap::fields(Archive& archive) {
  for (const Span<float> logits : {terms_, earlier_terms_, {&level_, 1}, {&earlier_level_, 1}})
    archive.array(logits, -2.0F * kLargestTerm, 2.0F * kLargestTerm);
  for (const Span<float> variances : {variances_, {&level_variance_, 1}})
    archive.array(variances, 0.0F, kLevelVariance);
  archive.array(efforts_, 0.0F, 2.0F);
  archive.array(relevance_, 1e-20F, 1.0F);
  archive.array(easiest_, -1.0F, 2.0F);
}

}  // namespace rung
