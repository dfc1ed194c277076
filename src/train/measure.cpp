#include "rung/train/measure.hpp"

#include <numeric>

namespace rung {
namespace {

// Each dimension is cut into kSpreadPoints equal parts, and each part holds one of the points.
Task spread_point(const Aim& aim, int dims, int number) {
  Task point;
  Rng rng(0, Stream::evaluation);
  std::array<std::uint8_t, kSpreadPoints> parts{};
  std::iota(parts.begin(), parts.end(), std::uint8_t{0});
  for (int dim = 0; dim < dims; ++dim) {
    rng.shuffle(Span<std::uint8_t>(parts));
    const auto [low, high] = aim.bounds(dim);
    point.context[dim] =
        low + (high - low) * (static_cast<float>(parts[number]) + 0.5F) / kSpreadPoints;
  }
  return point;
}

template <class TaskAt>
Status mean_score(Measure measure, Student& student, int count, TaskAt task_at, Rng& rng,
                  float& result) {
  measure.trial.episodes = 1 + (measure.trial.episodes - 1) / std::max(count, 1);
  float total = 0.0F;
  for (int number = 0; number < count; ++number) {
    float score = 0.0F;
    RUNG_TRY(score_task(measure, student, task_at(number), rng, score));
    total += score;
  }
  result = total / static_cast<float>(count);
  return {};
}

}  // namespace

Status check_measure(const Problem& problem, const TaskSpace& space) {
  const Measure& measure = problem.measure;
  RUNG_TRY(require(
      measure.every_episodes > 0 || (measure.every_episodes == 0 && measure.every_updates > 0),
      Code::out_of_range, "the time between measures"));
  RUNG_TRY(
      require(measure.trial.episodes > 0, Code::out_of_range, "the measure's number of episodes"));
  for (const int task : problem.test_tasks)
    RUNG_TRY(require(space.finite() && space.contains(task), Code::out_of_range, "a test task"));
  if (problem.test_contexts.empty()) return {};
  return TaskSpace::instances(problem.test_contexts, space.dims).check();
}

Status score_task(const Measure& measure, Student& student, const Task& task, Rng& rng,
                  float& result) {
  Evaluation evaluation;
  RUNG_TRY(student.evaluate(task, measure.trial, rng, evaluation));
  result = measure.by_success ? evaluation.success_rate : evaluation.mean_return;
  return {};
}

Status score_problem(const Problem& problem, const Teacher& teacher, Student& student, Rng& rng,
                     float& result) {
  const TaskSpace& space = teacher.space();
  const auto mean_over = [&](int count, auto task_at) {
    return mean_score(problem.measure, student, count, task_at, rng, result);
  };
  if (!problem.test_contexts.empty()) {
    const TaskSpace tests = TaskSpace::instances(problem.test_contexts, space.dims);
    return mean_over(tests.tasks, [&](int number) { return tests.task(number); });
  }
  if (const Span<const int> tests = problem.test_tasks; !tests.empty())
    return mean_over(tests.size(), [&](int number) { return space.task(tests[number]); });
  if (teacher.has_target())
    return score_task(problem.measure, student, teacher.target(), rng, result);
  if (!space.finite())
    return mean_over(kSpreadPoints,
                     [&](int number) { return spread_point(teacher.aim(), space.dims, number); });
  const TaskSet& members = teacher.aim().tasks();
  const int size = members.size();
  const int count = std::min(size, kMostSpreadTasks);
  return mean_over(count, [&](int number) {
    return space.task(members.at((2 * number + 1) * size / (2 * count)));
  });
}

}  // namespace rung
