// The tables that are made from a comparison's results.
#include "rung/lab/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"

namespace rung::lab {
namespace {

// Logs may hold other seeds for each teacher. Each side is then resampled on its own.
Estimate speed_up(const TeacherRuns& base, const TeacherRuns& runs,
                  std::uint64_t LifetimeResult::*cost) {
  const std::array<Values, 2> costs{base.values(cost), runs.values(cost)};
  const auto same_seed = [](const LifetimeResult& a, const LifetimeResult& b) {
    return a.seed == b.seed;
  };
  if (std::equal(base.results.begin(), base.results.end(), runs.results.begin(), runs.results.end(),
                 same_seed)) {
    return ratio_of_means(costs[0], costs[1]);
  }
  return bootstrap({static_cast<int>(costs[0].size()), static_cast<int>(costs[1].size())},
                   [&](const Resample& drawn) {
                     std::array<double, 2> means{};
                     for (const std::size_t side : {0, 1}) {
                       for (const int seed : drawn[side]) means[side] += costs[side][seed];
                       means[side] /= static_cast<double>(drawn[side].size());
                     }
                     return means[0] / means[1];
                   });
}

}  // namespace

std::string TeacherRuns::solved() const {
  const Values flags = values(&LifetimeResult::solved);
  return host::fixed(std::accumulate(flags.begin(), flags.end(), 0.0), 0) + "/" +
         std::to_string(results.size());
}

std::vector<Estimate> TeacherRuns::curve(const std::string& name) const {
  std::vector<Estimate> points(kTimePoints, {NAN, NAN, NAN});
  for (int point = 0; point < kTimePoints; ++point) {
    Values seen;
    for (const Curves& lifetime : curves) {
      const auto found = lifetime.find(name);
      if (found != lifetime.end() && std::isfinite(found->second[point]))
        seen.push_back(found->second[point]);
    }
    if (!seen.empty()) points[point] = mean_of(seen);
  }
  return points;
}

void TeacherRuns::add_trace(Curves lifetime_curves, const std::vector<HeatMap>& lifetime_maps) {
  curves.push_back(std::move(lifetime_curves));
  if (curves.size() == 1) {
    maps = lifetime_maps;
    return;
  }
  for (std::size_t axis = 0; axis < maps.size(); ++axis) {
    for (int point = 0; point < kTimePoints; ++point) {
      std::vector<Tally>& bands = maps[axis][point];
      for (std::size_t band = 0; band < bands.size(); ++band)
        bands[band] += lifetime_maps[axis][point][band];
    }
  }
}

Table Comparison::table() const {
  const auto cost = timeline.unit == "episodes" ? &LifetimeResult::episodes_to_solve
                                                : &LifetimeResult::steps_to_solve;
  Table table{{"Teacher", "Solved", "Episodes to solve", "Thousand steps to solve",
               "Speed-up in " + timeline.unit, "Final score"}};
  for (const TeacherRuns& runs : teachers) {
    const Estimate steps = mean_of(runs.values(&LifetimeResult::steps_to_solve, 1e-3));
    table.rows.push_back(
        {runs.label, runs.solved(),
         mean_of(runs.values(&LifetimeResult::episodes_to_solve)).text(0),
         steps.high > 0.0 ? steps.text(1) : "not logged",
         &runs == teachers.data() ? "1" : speed_up(teachers[0], runs, cost).text(2),
         mean_of(runs.values(&LifetimeResult::final_score)).text(3)});
  }
  return table;
}

Table Comparison::runs_table() const {
  Table table{{"teacher"}};
  for (const auto& [name, value] : run_members({})) table.columns.push_back(name);
  for (const TeacherRuns& runs : teachers) {
    for (const LifetimeResult& result : runs.results) {
      Table::Row& row = table.rows.emplace_back(1, runs.label);
      for (const auto& [name, value] : run_members(result))
        row.push_back(value == "true" ? "1" : value == "false" ? "0" : value);
    }
  }
  return table;
}

Table Comparison::curves_table() const {
  Table table{{"teacher", "curve", timeline.unit, "mean", "low", "high"}};
  for (const TeacherRuns& runs : teachers) {
    if (runs.curves.empty()) continue;
    for (const auto& named : runs.curves[0]) {
      int point = 0;
      for (const Estimate& estimate : runs.curve(named.first)) {
        const double time = timeline.length * ++point / kTimePoints;
        if (std::isnan(estimate.value)) continue;
        table.rows.push_back({runs.label, named.first, host::fixed(time, 0),
                              host::fixed(estimate.value, 4), host::fixed(estimate.low, 4),
                              host::fixed(estimate.high, 4)});
      }
    }
  }
  return table;
}

std::string Comparison::json() const {
  JsonMembers members;
  for (const TeacherRuns& runs : teachers) {
    std::vector<std::string> objects;
    objects.reserve(runs.results.size());
    for (const LifetimeResult& result : runs.results)
      objects.push_back(json_object(run_members(result)));
    members.emplace_back(runs.label, "[" + host::join(objects, ", ") + "]");
  }
  return json_object({{"teachers", json_object(members)}}) + "\n";
}

}  // namespace rung::lab
