// Runs the lifetimes of a comparison.
#include <algorithm>

#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/lab/comparison.hpp"

namespace rung::lab {
namespace {

// With more tasks than this, scoring each one would take longer than the training.
constexpr int kMostScoredTasks = 8;

struct Outcome {
  LifetimeResult result;
  Curves curves{};
  std::vector<HeatMap> maps{};
};

Timeline timeline_of(const Experiment& experiment, std::uint64_t seed) {
  const Environment& environment = experiment.environment();
  const Setup setup = experiment.setup(seed);
  const Budget& budget = setup.problem.budget;
  const bool by_episodes = budget.episodes > 0;
  Timeline timeline{by_episodes ? "episodes" : "steps",
                    static_cast<double>(by_episodes ? budget.episodes : budget.steps)};
  if (environment.draw) return timeline;  // Its lifetimes have different tasks.
  // The axes must hold every teacher's tasks, and some may work in the box around the instances.
  TaskSpace space = setup.problem.space;
  for (int entrant = 0; entrant < static_cast<int>(experiment.entrants().size()); ++entrant) {
    if (!experiment.plan(entrant, seed).problem.space.finite()) space = environment.problem.space;
  }
  // Over instances, a target is measured as a test set of one.
  const Problem& problem = setup.problem;
  std::optional<Task> target;
  if (problem.measures_target())
    target = problem.space.finite() ? problem.space.task(problem.target->index) : *problem.target;
  if (space.dims > 0 && problem.test_contexts.size() == space.dims)
    target = Task::at(problem.test_contexts);
  timeline.axes = task_axes(space, target, environment.dimension_names, environment.task_names);
  return timeline;
}

void note_scores(Lifetime& lifetime, const Plan& plan, const Timeline& timeline, Tracer& tracer) {
  float score = 0.0F;
  host::check(lifetime.score(score));
  tracer.note("score", score);
  if (timeline.axes.empty()) return;
  const std::vector<std::string>& tasks = timeline.axes[0].band_names;
  if (tasks.size() < 2 || tasks.size() > kMostScoredTasks) return;
  const std::string kind = plan.problem.measure.by_success ? "success on " : "return on ";
  for (int task = 0; task < static_cast<int>(tasks.size()); ++task) {
    host::check(lifetime.score(task, score));
    tracer.note(kind + tasks[task], score);
  }
}

void note_statistics(const UpdateStatistics& statistics, Tracer& tracer) {
  tracer.note("KL divergence", statistics.kl);
  tracer.note("clip fraction", statistics.clip_fraction);
  tracer.note("explained variance", statistics.explained_variance);
}

Outcome run_traced(const Plan& plan, const Timeline& timeline) {
  Tracer tracer(timeline);
  const auto run = plan.start(&tracer);
  Lifetime& lifetime = run->lifetime();
  const auto spent = [&] {
    return static_cast<double>(timeline.unit == "episodes" ? lifetime.episodes()
                                                           : lifetime.steps());
  };
  for (int point = 0; point < kTimePoints; ++point) {
    tracer.move_to(point);
    // In a family, a lifetime may be longer than the timeline.
    const bool last = point + 1 == kTimePoints;
    const bool was_finished = lifetime.finished();
    while (!lifetime.finished() && (last || spent() < timeline.length * (point + 1) / kTimePoints))
      run->step();
    note_scores(lifetime, plan, timeline, tracer);
    if (!was_finished) note_statistics(run->student().statistics(), tracer);
  }
  return {run->finish(), tracer.curves(), tracer.maps()};
}

std::string heading_of(const Experiment& experiment, const CompareOptions& options,
                       const Timeline& timeline) {
  std::string heading = experiment.environment().name + ", measured on " + experiment.measured() +
                        ": seeds " + std::to_string(options.first_seed) + " to " +
                        std::to_string(options.first_seed + options.seeds - 1);
  if (experiment.environment().draw) return heading;
  const bool stops = experiment.setup(options.first_seed).problem.budget.stop_when_solved;
  return heading + (stops ? ", up to " : ", ") + host::fixed(timeline.length, 0) + " " +
         timeline.unit + " each";
}

}  // namespace

Comparison compare(const Experiment& experiment, const CompareOptions& options) {
  const auto count = static_cast<int>(experiment.entrants().size());
  if (count == 0 || options.seeds < 1)
    throw UsageError("a comparison needs at least one teacher and one seed");
  // A teacher that cannot run fails now, not after the others have.
  for (int entrant = 0; entrant < count; ++entrant) {
    if (const auto obstacle = experiment.obstacle(entrant, options.first_seed))
      throw host::Error(*obstacle);
  }
  Comparison comparison{"", timeline_of(experiment, options.first_seed)};
  comparison.heading = heading_of(experiment, options, comparison.timeline);
  comparison.note =
      "Means over paired seeds, with 95% intervals. An unsolved run counts as its whole budget.\n"
      "Speed-ups are over the first teacher.";
  for (const Entrant& entrant : experiment.entrants())
    comparison.teachers.push_back({entrant.label});

  const int jobs = options.seeds * count;
  host::ThreadPool(options.threads)
      .in_order(
          jobs,
          [&](int job) {
            const Plan plan = experiment.plan(job % count, options.first_seed + job / count);
            return options.traced ? run_traced(plan, comparison.timeline) : Outcome{plan.run()};
          },
          [&](int job, Outcome& outcome) {
            TeacherRuns& runs = comparison.teachers[job % count];
            runs.results.push_back(outcome.result);
            if (options.traced) runs.add_trace(std::move(outcome.curves), outcome.maps);
            if (options.on_progress) options.on_progress((job + 1.0) / jobs);
          });
  return comparison;
}

}  // namespace rung::lab
