#include "../experiment/checkpointing.hpp"
#include "commands.hpp"
#include "rung/lab/comparison.hpp"
#include "rung/lab/json.hpp"
#include "rung/lab/report.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

std::string as_json(const Comparison& comparison) {
  JsonMembers teachers;
  for (std::size_t teacher = 0; teacher < comparison.teachers.size(); ++teacher) {
    std::vector<std::string> runs;
    for (const Trace& trace : comparison.traces[teacher]) runs.push_back(json_run(trace.result));
    teachers.emplace_back(comparison.teachers[teacher], "[" + host::join(runs, ", ") + "]");
  }
  return json_object({{"teachers", json_object(teachers)}}) + "\n";
}

std::string as_text(const Comparison& comparison) {
  const auto rows = comparison.table();
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text = comparison.heading + "\n\n";
  for (auto row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      row[column].resize(widths[column], ' ');
    text += host::join(row, "  ") + "\n";
  }
  return text + "\n" + kTableNote + "\n";
}

}  // namespace

void compare(Flags& flags) {
  const std::vector<std::string> teachers = host::split(flags.required("teachers"), ",");
  Experiment experiment(flags, teachers);
  const bool stop_when_solved = flags.toggle("stop_when_solved");
  std::vector<Entrant> entrants;
  for (const std::string& teacher : teachers) {
    if (std::count(teachers.begin(), teachers.end(), teacher) > 1)
      throw UsageError(host::quote(teacher) + " is listed twice");
    entrants.push_back(experiment.entrant(flags, teacher));
    entrants.back().problem.budget.stop_when_solved = stop_when_solved;
  }
  const auto seeds = static_cast<int>(flags.count("seeds", 1, 100000).value_or(16));
  const std::uint64_t first_seed = flags.count("first_seed", 0, kLargestSeed - seeds).value_or(1);
  const auto report = flags.text("report");
  const auto plot = flags.text("plot");
  const auto curves = flags.text("curves");
  const bool json = flags.toggle("json");
  host::ThreadPool pool(read_threads(flags));
  flags.finish();
  if (stop_when_solved && (report || curves))
    throw UsageError("learning curves need whole lifetimes, so leave out --stop-when-solved");
  require_distinct({report, plot, curves}, experiment.files_read());
  for (const auto& path : {report, plot, curves}) {
    if (path) host::check_writable(*path);
  }

  const Environment& environment = experiment.environment();
  Comparison comparison{"", CurveLayout(environment, entrants[0].problem), teachers,
                        std::vector<std::vector<Trace>>(teachers.size())};
  comparison.heading =
      environment.name + ", measured on " + experiment.measured() + ": seeds " +
      std::to_string(first_seed) + " to " + std::to_string(first_seed + seeds - 1) + ", " +
      (stop_when_solved ? "up to " : "") + host::fixed(comparison.layout.budget, 0) + " " +
      comparison.layout.unit + " each";
  // A teacher that cannot run fails now, not after the others have.
  for (const Entrant& entrant : entrants)
    host::Run(environment.simulator, entrant.problem, entrant.choice, first_seed).teacher();
  {
    ProgressBar bar("comparing");
    const auto count = static_cast<int>(entrants.size());
    const CurveLayout* layout = report || plot || curves ? &comparison.layout : nullptr;
    pool.in_order(
        seeds * count,
        [&](int job) {
          return run_trace(environment, entrants[job % count], first_seed + job / count, layout);
        },
        [&](int job, Trace& trace) {
          comparison.traces[job % count].push_back(std::move(trace));
          bar.show((job + 1.0) / (seeds * count));
        });
  }
  print(json ? as_json(comparison) : as_text(comparison));
  if (report) host::replace_file(*report, report_page(comparison));
  if (plot) host::replace_file(*plot, solved_chart(comparison));
  if (curves) host::replace_file(*curves, comparison.curves_csv());
}

}  // namespace rung::lab
