// Several teachers on the same seeds.
//
//   const rung::lab::Comparison comparison = rung::lab::compare(experiment, {/*seeds=*/32});
//   std::fputs(comparison.table().text().c_str(), stdout);
#pragma once

#include "rung/host/log_reader.hpp"
#include "rung/lab/experiment.hpp"
#include "rung/lab/table.hpp"
#include "rung/lab/timeline.hpp"

namespace rung::lab {

// One teacher's lifetimes, in the order of their seeds.
struct TeacherRuns {
  std::string label;
  std::vector<LifetimeResult> results{};
  // If they were traced: each one's curves, and for each axis the sum of their heat maps.
  std::vector<Curves> curves{};
  std::vector<HeatMap> maps{};

  // One field of every result: runs.values(&LifetimeResult::steps_to_solve).
  template <class Number>
  Values values(Number LifetimeResult::*field, double scale = 1.0) const {
    Values all;
    for (const LifetimeResult& result : results)
      all.push_back(scale * static_cast<double>(result.*field));
    return all;
  }
  // "15/16"
  std::string solved() const;
  // The mean over the lifetimes at each point in time. It is NaN where none has a value.
  std::vector<Estimate> curve(const std::string& name) const;
  void add_trace(Curves lifetime_curves, const std::vector<HeatMap>& lifetime_maps);
};

struct Comparison {
  std::string heading;
  Timeline timeline;
  std::vector<TeacherRuns> teachers{};
  std::string note{};  // How to read the table.

  // Speed-ups are over the first teacher, and paired where two have the same seeds.
  Table table() const;
  // A row for each teacher and seed.
  Table runs_table() const;
  // A row for each teacher, curve and point in time.
  Table curves_table() const;
  // {"teachers": {"NAME": [run, ...]}}
  std::string json() const;
};

struct CompareOptions {
  int seeds = 16;
  std::uint64_t first_seed = 1;
  int threads = 0;      // 0 takes all cores. No result depends on it.
  bool traced = false;  // Keep what a report needs, which takes more evaluations.
  std::function<void(double share_done)> on_progress{};  // From any thread, but one at a time.
};

Comparison compare(const Experiment& experiment, const CompareOptions& options = {});

// The same, traced, from logged lifetimes. Those whose log names no teacher are grouped by their
// file's name without its digits. The teachers come in the order of `files_in_order`.
Comparison compare_logs(const host::Logs& logs,
                        const std::vector<std::string>& files_in_order = {});

}  // namespace rung::lab
