// What the general mmacl knows about a task, and how that becomes the features of its scorer.
#pragma once

#include <cstdint>

#include "rung/teach/scorer.hpp"
#include "rung/teach/success.hpp"

namespace rung {

// A summary of the episodes on a task, or near it.
struct Evidence {
  float episodes = 0.0F;  // How many it is worth.
  float practice = 0.0F;  // How many lately.
  float success = 0.0F;
  float mean_return = 0.0F;
  float return_variance = 0.0F;
  float steps = 0.0F;
};

// The learner's time. A tick is 8 episodes, or more if the learner hardly changes in so few.
struct Clock {
  static constexpr float kTickEpisodes = 8.0F;

  std::uint32_t ticks = 0;
  // What one episode counts for: less than 1 when there are hundreds in each update, or at once.
  float pace = 1.0F;
};

// The standards by which evidence is judged at present. It makes the unit and the offset of the
// return irrelevant.
struct Standards {
  const Scorer& scorer;
  const SuccessJudge& judge;
  Clock clock;
  float usual_steps;
  float concurrency;
  float failure_credit;  // The grade of a failure with the best return.

  // From 0 to 1: the success, with some credit for a good return. Without any, the scaled return.
  float grade(float success, float total_return) const;
  // The standard deviation of the success, or of the return as a share of the range of returns,
  // whichever is more. Tasks may pay in very different amounts, which makes the second small.
  float spread(const Evidence& evidence) const;
  // Fills in the features that come from evidence. `forecast` is the grade expected without any.
  void describe(const Evidence& evidence, float forecast, Features& features) const;
};

// Fading means over the episodes of one task.
class TrackRecord {
 public:
  void add(const Result& result, const Standards& standards, float memory_ticks);
  // Evidence is halved by `memory_ticks` without an episode.
  Evidence evidence(const Standards& standards, float memory_ticks) const;
  // From -1 to 1: the grade's rise over the last hundred or so episodes of this task.
  float progress() const;
  float score(const Standards& standards, float memory_ticks, float forecast) const;

  // Called at the first reported success, which shows that earlier grades were too kind.
  void forget_grades() { slow_grade_ = slower_grade_ = best_grade_ = effort_ = monotony_ = 0.0F; }
  void fields(Archive& archive);

 private:
  Evidence latest_;     // As of the last episode.
  float tries_ = 0.0F;  // It stops growing once the slower grade has settled.
  float slow_grade_ = 0.0F;
  float slower_grade_ = 0.0F;
  float best_grade_ = 0.0F;  // The highest that the slower grade has been.
  // The practice spent at a middling grade that no progress has made up for. 1 is about 60
  // episodes.
  float effort_ = 0.0F;
  float monotony_ = 0.0F;  // From 0 to 1.
  std::uint32_t last_tick_ = 0;
};

// What one episode with that chance of success adds to an effort.
inline float effort_of(float chance, const Clock& clock) {
  return 0.032F * clock.pace * chance * (1.0F - chance);
}

}  // namespace rung
