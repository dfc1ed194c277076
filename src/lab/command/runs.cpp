// The commands that train learners: train and compare.
#include "commands.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"
#include "rung/lab/report.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

Experiment read_experiment(Flags& flags, const Environment& environment,
                           const std::vector<std::string>& teachers) {
  Changes changes = read_changes(flags, environment);
  changes.stop_when_solved = flags.toggle("stop_when_solved");
  std::vector<Entrant> entrants = read_entrants(flags, environment, teachers);
  for (const Entrant& entrant : entrants) {
    if (takes_model(*environment.find_teacher(entrant.teacher)))
      changes.model = flags.text("model").value_or("");
  }
  return {environment, std::move(entrants), std::move(changes)};
}

std::string summary(const LifetimeResult& result, const std::string& measured) {
  const auto cost = [](std::uint64_t episodes, std::uint64_t steps) {
    return std::to_string(episodes) + " episodes and " + std::to_string(steps) + " steps";
  };
  return (result.solved ? "Solved after " + cost(result.episodes_to_solve, result.steps_to_solve)
                        : "Not solved") +
         ".\nScore on " + measured + " after " + cost(result.episodes, result.steps) + ": " +
         host::fixed(result.final_score, 3) + "\n";
}

}  // namespace

void train_command(Flags& flags, const Environments& environments) {
  const Environment& environment = read_environment(flags, environments);
  const Experiment experiment = read_experiment(
      flags, environment, {flags.text("teacher").value_or(environment.default_teacher)});
  TrainOptions options;
  options.seed = flags.count("seed", 0, kLargestSeed).value_or(options.seed);
  options.log = flags.text("log").value_or("");
  options.checkpoint = read_checkpoint(flags);
  const bool json = flags.toggle("json");
  read_threads(flags);  // One lifetime takes one.
  flags.finish();
  require_distinct({options.log, options.checkpoint.path}, files_read(experiment));

  if (!options.checkpoint.path.empty()) catch_interrupts();
  options.on_progress = progress_bar("training");
  const LifetimeResult result = train(experiment, options);
  print(json ? json_object(run_members(result)) + "\n" : summary(result, experiment.measured()));
}

void compare_command(Flags& flags, const Environments& environments) {
  const Environment& environment = read_environment(flags, environments);
  const Experiment experiment =
      read_experiment(flags, environment, host::split(flags.required("teachers"), ","));
  CompareOptions options;
  options.seeds = static_cast<int>(flags.count("seeds", 1, 100000).value_or(options.seeds));
  options.first_seed =
      flags.count("first_seed", 0, kLargestSeed - options.seeds).value_or(options.first_seed);
  options.threads = read_threads(flags);
  const std::string report = flags.text("report").value_or("");
  const std::string plot = flags.text("plot").value_or("");
  const std::string curves = flags.text("curves").value_or("");
  const bool json = flags.toggle("json");
  flags.finish();
  require_distinct({report, plot, curves}, files_read(experiment));
  for (const std::string& path : {report, plot, curves}) {
    if (path.empty()) continue;
    host::check_writable(path);
    options.traced = true;
  }

  options.on_progress = progress_bar("comparing");
  const Comparison comparison = compare(experiment, options);
  print(json ? comparison.json()
             : comparison.heading + "\n\n" + comparison.table().text() + "\n" + comparison.note +
                   "\n");
  if (!report.empty()) host::replace_file(report, report_page(comparison));
  if (!plot.empty()) host::replace_file(plot, solved_chart(comparison));
  if (!curves.empty()) host::replace_file(curves, comparison.curves_table().csv());
}

}  // namespace rung::lab
