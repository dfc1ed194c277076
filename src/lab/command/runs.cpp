// The commands that train learners: train and compare.
#include "commands.hpp"
#include "outputs.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

Experiment read_experiment(Flags& flags, const Environment& environment,
                           const std::vector<std::string>& teachers) {
  Changes changes = read_changes(flags, environment);
  changes.stop_when_solved = flags.toggle("stop_when_solved");
  std::vector<Entrant> entrants = read_entrants(flags, environment, teachers);
  for (const Entrant& entrant : entrants) {
    if (environment.find_teacher(entrant.teacher)->takes_model)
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
  options.keep_last = flags.toggle("keep_last");
  const bool json = flags.toggle("json");
  read_threads(flags);  // One lifetime takes one.
  flags.finish();
  check_outputs({{OutputKind::log, options.log}, {OutputKind::checkpoint, options.checkpoint.path}},
                files_read(experiment));

  if (!options.checkpoint.path.empty() || !options.log.empty()) catch_interrupts();
  options.on_progress = progress_bar("training");
  const Trained trained = train(experiment, options);
  if (json) return print(json_object(run_members(trained.result)) + "\n");
  print(summary(trained.result, experiment.measured()));
  if (!options.checkpoint.path.empty() && trained.policy_score != trained.result.final_score) {
    print(std::string("For export and play, the checkpoint has ") +
          (options.keep_last ? "the last" : "an earlier") + " policy, which scores " +
          host::fixed(trained.policy_score, 3) + ".\n");
  }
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
  const ComparisonFiles files(flags, flags.text("report").value_or(""));
  flags.finish();
  files.check(files_read(experiment));

  options.traced = files.need_traces();
  options.on_progress = progress_bar("comparing");
  files.write(compare(experiment, options));
}

}  // namespace rung::lab
