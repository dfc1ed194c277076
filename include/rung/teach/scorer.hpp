// mmacl's general model. It has no weight that belongs to a task or a dimension, so one model
// teaches any problem.
//
// A candidate task is described by a few features x, such as its chance of success and the length
// of its episodes, and is drawn in proportion to exp(a . x). The coefficients a are not fixed.
// Every few episodes they are worked out anew from cues c that describe the lifetime so far:
//
//   (a, controls, m) = W c
//
// The controls set the target's share of the lessons, and how new candidates are made. m drives
// three recurrent units, which are among the next cues. W is the model. It was fitted across many
// problems, to lower the steps that a whole lifetime takes.
#pragma once

#include <array>

#include "rung/core/archive.hpp"

namespace rung {

// What is known about a candidate. Each is scaled to vary by about 1.
struct Feature {
  enum : int {
    log_chance,   // Of success.
    log_failure,  // The logarithm of the chance of failure.
    chance,       // With those two it can make a peak at any chance.
    length,       // Of its episodes, beside the usual one, as a logarithm.
    practice,     // How much it has been practised lately.
    spread,       // Of its results, as a logarithm. A learner learns from differences.
    progress,     // The rise of its chance over a longer time.
    effort,       // The practice spent on it while its chance stayed in the middle.
    monotony,     // For how many episodes its own returns have hardly varied.
    distance,     // From the aim, in the dimensions that matter.
    detour,       // Its distance from the line between the easiest task and the aim.
    count
  };
};
using Features = std::array<float, Feature::count>;

// What is known about the lifetime.
struct Cue {
  enum : int {
    one,
    return_only,      // No episode has reported a success.
    unrelated_tasks,  // Each task is judged by its own record alone.
    whole_space,      // The aim is the whole space.
    environments,     // The logarithm of their number.
    youth,            // Falls from 1 over the first few hundred episodes.
    grade,            // Of all recent episodes.
    chosen_grade,     // Of those that the scores chose.
    progress,         // Where it counts: at the aim, or on the chosen tasks.
    aim_success,      // These describe the episodes that were drawn from the aim.
    aim_return,
    aim_spread,
    aim_trend,
    aim_forecast,  // The chance of success that other tasks suggest for the aim.
    aim_score,     // The aim's score beside that of the usual choice.
    first_memory,
    count = first_memory + 3
  };
};
using Cues = std::array<float, Cue::count>;

// The rows of W. The features' coefficients come first. Controls says what the next ones mean.
struct Output {
  enum : int {
    aim_share = Feature::count,
    search_share,
    prior_episodes,
    failure_credit,
    first_for_contexts,  // From here to the memories, they serve only tasks with contexts.
    step = first_for_contexts,
    pull,
    pull_spread,
    fresh_share,
    line_share,
    line_reach,
    probe_share,
    candidate_parents,
    retreat_share,
    sharpness,
    level_drift,
    shape_drift,
    slope,
    decisiveness,
    effort_aversion,
    first_memory,
    count = first_memory + 3
  };
};

// The outputs, each in its own range.
struct Controls {
  float aim_share = 0.0F;       // Of the lessons, drawn from the aim.
  float search_share = 0.0F;    // Of the lessons, drawn from the whole space.
  float prior_episodes = 0.0F;  // What a forecast is worth beside a candidate's own evidence.
  float failure_credit = 0.0F;  // The grade of a failure with the best return.

  // How candidates are made. Lengths are shares of the box's width.
  float step = 0.0F;  // The size of a random step.
  float pull = 0.0F;  // The share of the way to the aim that a child goes, and its spread.
  float pull_spread = 0.0F;
  float fresh_share = 0.0F;  // Of the candidates, drawn from the whole space.
  float line_share = 0.0F;   // Of the candidates, drawn between the easiest task and the aim.
  float line_reach = 0.0F;   // Below 1, those crowd towards the easiest task.
  // The share of searches and lines that start from a guess at the easiest task.
  float probe_share = 0.0F;
  float candidate_parents = 0.0F;  // The share of children whose parent is a candidate.
  float retreat_share = 0.0F;      // The share of children that move to the easiest task.

  float sharpness = 0.0F;  // How fast an episode stops counting with its distance.
  // For the DifficultyMap.
  float level_drift = 0.0F;
  float shape_drift = 0.0F;
  float slope = 0.0F;
  float decisiveness = 0.0F;
  float effort_aversion = 0.0F;
};

// Maps any number into (-1, 1).
inline float squash(float value) { return value / (1.0F + (value < 0.0F ? -value : value)); }
float logistic(float logit);

class Scorer {
 public:
  // W, a row after another.
  static constexpr int kWeights = int{Output::count} * int{Cue::count};
  // Scores stay within plus or minus this, so that a million exponentials can be summed.
  static constexpr float kLargestScore = 60.0F;
  // The model that ships with rung, which `make models` fits.
  static Span<const float> general_weights();

  // The weights must outlive it. Call tick() before anything else.
  void start(Span<const float> weights);
  // Takes the cues up to the memories, which it keeps itself.
  void tick(const Cues& cues);

  const Cues& cues() const { return cues_; }
  const Controls& controls() const { return controls_; }
  float score(const Features& features) const;

  void fields(Archive& archive);

 private:
  float output(int row) const;
  void derive();

  Span<const float> weights_;
  Cues cues_{};
  Features coefficients_{};
  Controls controls_;
};

}  // namespace rung
