#include "rung/teach/lesson.hpp"

#include <limits>

#include "rung/core/finite.hpp"

namespace rung {

Status Critic::ask(const TaskBatch& tasks, Span<float> values) const {
  if (start_values != nullptr) {
    values.fill(std::numeric_limits<float>::quiet_NaN());  // So that one left out is refused.
    start_values(context, tasks, values);
  } else {
    for (int place = 0; place < tasks.count; ++place)
      values[place] = start_value(context, tasks.task(place));
  }
  return require(all_usable(values), Code::not_finite, "the critic's value");
}

Status check_episode(const Episode& episode) {
  RUNG_TRY(require(is_usable(episode.total_return), Code::not_finite, "the episode's return"));
  RUNG_TRY(require(episode.steps >= 0, Code::out_of_range, "the episode's number of steps"));
  return require(!episode.grade || is_within(*episode.grade, 0.0F, 1.0F), Code::out_of_range,
                 "the episode's grade of success (0 to 1)");
}

Status check_report(const Report& report, const Needs& needs) {
  RUNG_TRY(require(report.losses || !needs.losses, Code::missing, "report.losses"));
  RUNG_TRY(require(report.scores || !needs.scores, Code::missing, "report.scores"));
  RUNG_TRY(require(report.critic.given() || !needs.critic, Code::missing, "report.critic"));
  if (report.losses) {
    const Losses& losses = *report.losses;
    RUNG_TRY(
        require(is_usable(losses.policy) && is_usable(losses.value) && is_usable(losses.entropy),
                Code::not_finite, "a loss"));
  }
  for (const LessonScore& score : report.scores.value_or(Span<const LessonScore>())) {
    RUNG_TRY(require(
        is_usable(score.mean_absolute_advantage) && is_usable(score.mean_positive_advantage),
        Code::not_finite, "a lesson's advantage"));
  }
  return require(!report.trajectories || all_usable(*report.trajectories), Code::not_finite,
                 "a trajectory's encoding");
}

}  // namespace rung
