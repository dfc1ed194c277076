// A rough map of how hard each point of a box is for the learner now. The logit of the chance of
// success is a level, plus a curve for each dimension:
//
//   z(x) = level + f_1(x_1) + ... + f_D(x_D)
//
// A curve is a slope and five knots joined by straight lines, so it can also be easy in the middle,
// or have a cliff. Each number is tracked by a Kalman filter of its own, which lets it drift as the
// learner improves. The map needs far fewer episodes than nearest neighbours do in many dimensions.
// It tells which dimensions matter, and where the easiest task is. Points are scaled to [0, 1].
#pragma once

#include "rung/teach/evidence.hpp"
#include "rung/teach/limits.hpp"

namespace rung {

// About standard normal, and much cheaper: the sum of two uniform draws.
inline float bell(Rng& rng) {
  const std::uint32_t bits = rng.bits();
  return static_cast<float>((bits & 0xFFFFU) + (bits >> 16U)) * (2.45F / 65536.0F) - 2.45F;
}

class DifficultyMap {
 public:
  static constexpr int kKnots = 5;
  static constexpr int kTerms = kKnots + 1;  // The last is the slope.

  static constexpr float kUsualRate = 0.3F;

  struct Reading {
    float logit = 0.0F;
    float progress = 0.0F;  // From -1 to 1: the logit's rise over a few hundred episodes.
    float effort = 0.0F;    // From 0 to 1: the practice spent there at a middling chance.
  };

  // The map as earlier lifetimes found it, over the box from `low` to `high`: the level, and then
  // for each dimension the curve at each knot and the effort at each knot.
  struct Survey {
    Span<const float> numbers, low, high;
  };
  static constexpr int survey_floats(int dims) { return 1 + 2 * dims * kKnots; }

  constexpr DifficultyMap() = default;
  constexpr DifficultyMap(Arena& arena, int dims)
      : terms_(arena.take<float>(dims * kTerms)),
        variances_(arena.take<float>(dims * kTerms)),
        earlier_terms_(arena.take<float>(dims * kTerms)),
        efforts_(arena.take<float>(dims * kTerms)),
        relevance_(arena.take<float>(dims)),
        easiest_(arena.take<float>(dims)) {}

  // Forgets all episodes. If the survey is empty, it expects the aim to be hard, and tasks to get
  // easier away from it.
  void reset(Span<const Interval> aim, const Controls& controls, const Survey& survey,
             const TaskSpace& space);
  // Takes in one episode, and gives the chance that it had expected.
  float learn(Span<const float> point, float grade, const Controls& controls, const Clock& clock);
  void tick(Span<const Interval> aim, const Controls& controls, const Clock& clock);

  Reading read(Span<const float> point) const;
  // How much each dimension matters. They sum to 1.
  Span<const float> relevance() const { return relevance_; }
  // In a dimension that does not seem to matter, this stays near the aim.
  Span<const float> easiest() const { return easiest_; }

  // The easiest knot of a dimension under one random map that the evidence allows (Thompson
  // sampling). These are mostly corners, which tell the most about the slopes.
  float guess_easiest(int dim, const Controls& controls, Rng& rng) const;
  // Brings relevance() and easiest() up to date, the second by that share of the way.
  void summarise(Span<const Interval> aim, const Controls& controls, float rate = kUsualRate);

  // Adds `weight` times the map as it is now to a survey's numbers.
  void add_to_survey(Span<float> numbers, float weight) const;

  void fields(Archive& archive);

 private:
  void expect_slopes(Span<const Interval> aim, const Controls& controls);
  void follow_survey(const Survey& survey, const TaskSpace& space);

  Span<float> terms_, variances_, earlier_terms_, efforts_;
  Span<float> relevance_, easiest_;
  float level_ = 0.0F;
  float level_variance_ = 0.0F;
  float earlier_level_ = 0.0F;
};

}  // namespace rung
