#include "rung/lab/comparison.hpp"

#include <numeric>
#include <utility>

#include "rung/host/csv.hpp"
#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

constexpr int kContextBands = 4;

class BandCounter final : public Recorder {
 public:
  explicit BandCounter(const CurveLayout& layout)
      : layout_(layout), counts_(layout.bands.size()), shares_(counts_) {}

  Status add(const Event& event) override {
    if (event.kind == EventKind::episode) counts_[layout_.band_of(event.task)] += 1.0;
    return {};
  }

  // Since the last call, or as then if no episode has ended since.
  const std::vector<double>& take_shares() {
    const double total = std::accumulate(counts_.begin(), counts_.end(), 0.0);
    for (std::size_t band = 0; band < counts_.size() && total > 0.0; ++band)
      shares_[band] = std::exchange(counts_[band], 0.0) / total;
    return shares_;
  }

 private:
  const CurveLayout& layout_;
  std::vector<double> counts_;
  std::vector<double> shares_;
};

template <class Read>
std::vector<double> over_seeds(const std::vector<Trace>& traces, Read read) {
  std::vector<double> values;
  values.reserve(traces.size());
  for (const Trace& trace : traces) values.push_back(static_cast<double>(read(trace)));
  return values;
}

}  // namespace

CurveLayout::CurveLayout(const Environment& environment, const Problem& problem)
    : space(environment.problem.space),
      has_returns(space.finite() && space.tasks > 1),
      unit(problem.budget.episodes > 0 ? "episodes" : "steps"),
      budget(static_cast<double>(std::max(problem.budget.episodes, problem.budget.steps))) {
  for (int task = 0; task < space.tasks; ++task) bands.push_back("task " + std::to_string(task));
  if (space.finite()) return;
  if (problem.space.kind == SpaceKind::instances && problem.space.dims == 1) {
    const auto [lowest, highest] =
        std::minmax_element(problem.space.contexts.begin(), problem.space.contexts.end());
    space = TaskSpace::box({lowest, 1}, {highest, 1});
  }
  for (int band = 0; band < kContextBands; ++band) {
    const auto edge = [&](int index) {
      return host::fixed(space.from_unit(0, static_cast<float>(index) / kContextBands), 2);
    };
    bands.push_back(environment.context_names[0] + " " + edge(band) + " to " + edge(band + 1));
  }
}

std::string CurveLayout::name(int curve) const {
  if (curve < kFirstShare) return curve == kScore ? "score" : "solved";
  return curve < first_return() ? "share of " + bands[curve - kFirstShare]
                                : "return on " + bands[curve - first_return()];
}

int CurveLayout::band_of(const Task& task) const {
  if (space.finite()) return task.index;
  return std::clamp(static_cast<int>(space.to_unit(0, task.context[0]) * kContextBands), 0,
                    kContextBands - 1);
}

Trace run_trace(const Environment& environment, const Entrant& entrant, std::uint64_t seed,
                const CurveLayout* curves) {
  if (curves == nullptr)
    return {host::Run(environment.simulator, entrant.problem, entrant.choice, seed).finish(), {}};
  BandCounter counter(*curves);
  host::Run run(environment.simulator, entrant.problem, entrant.choice, seed, &counter);
  Lifetime& lifetime = run.lifetime();
  Trace trace{{}, std::vector<std::vector<double>>(curves->count())};
  for (int point = 1; point <= kCurvePoints; ++point) {
    const auto spent = [&] {
      return static_cast<double>(entrant.problem.budget.episodes > 0 ? lifetime.episodes()
                                                                     : lifetime.steps());
    };
    while (!lifetime.finished() && spent() < curves->budget * point / kCurvePoints)
      host::check(lifetime.step());
    LifetimeResult& now = trace.result;
    host::check(lifetime.result(now));
    std::vector<double> values{now.final_score, now.solved ? 1.0 : 0.0};
    for (const double share : counter.take_shares()) values.push_back(share);
    for (int task = 0; task < curves->space.tasks && curves->has_returns; ++task) {
      float score = 0.0F;
      host::check(lifetime.score(task, score));
      values.push_back(score);
    }
    for (int curve = 0; curve < curves->count(); ++curve)
      trace.curves[curve].push_back(values[curve]);
  }
  return trace;
}

std::vector<Estimate> Comparison::curve(int teacher, int index) const {
  std::vector<Estimate> points(kCurvePoints);
  for (int point = 0; point < kCurvePoints; ++point) {
    points[point] = mean_of(over_seeds(
        traces[teacher], [&](const Trace& trace) { return trace.curves[index][point]; }));
  }
  return points;
}

std::vector<std::vector<std::string>> Comparison::table() const {
  const auto episodes = [](const Trace& trace) { return trace.result.episodes_to_solve; };
  const auto steps = [](const Trace& trace) { return trace.result.steps_to_solve; };
  const auto cost = [&](const Trace& trace) {
    return layout.unit == "episodes" ? episodes(trace) : steps(trace);
  };
  std::vector<std::vector<std::string>> rows{{"Teacher", "Solved", "Episodes to solve",
                                              "Thousand steps to solve",
                                              "Speed-up in " + layout.unit, "Final score"}};
  for (std::size_t teacher = 0; teacher < teachers.size(); ++teacher) {
    const std::vector<Trace>& runs = traces[teacher];
    const auto solved = std::count_if(runs.begin(), runs.end(),
                                      [](const Trace& trace) { return trace.result.solved; });
    rows.push_back(
        {teachers[teacher], std::to_string(solved) + "/" + std::to_string(runs.size()),
         mean_of(over_seeds(runs, episodes)).text(0),
         mean_of(over_seeds(runs,
                            [&](const Trace& trace) {
                              return static_cast<double>(steps(trace)) / 1000.0;
                            }))
             .text(1),
         teacher == 0 ? "1"
                      : ratio_of_means(over_seeds(traces[0], cost), over_seeds(runs, cost)).text(2),
         mean_of(over_seeds(runs, [](const Trace& trace) {
           return trace.result.final_score;
         })).text(3)});
  }
  return rows;
}

std::string Comparison::curves_csv() const {
  std::string text = "teacher,curve," + layout.unit + ",mean,low,high\n";
  for (int teacher = 0; teacher < static_cast<int>(teachers.size()); ++teacher) {
    for (int index = 0; index < layout.count(); ++index) {
      int point = 0;
      for (const Estimate& estimate : curve(teacher, index)) {
        text += host::join({host::csv_text(teachers[teacher]), host::csv_text(layout.name(index)),
                            host::fixed(layout.budget * ++point / kCurvePoints, 0),
                            host::fixed(estimate.value, 4), host::fixed(estimate.low, 4),
                            host::fixed(estimate.high, 4)},
                           ",") +
                "\n";
      }
    }
  }
  return text;
}

}  // namespace rung::lab
