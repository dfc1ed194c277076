// The commands that make models: meta-train, collect and fit.
#include "../experiment/checkpointing.hpp"
#include "commands.hpp"
#include "rung/host/files.hpp"
#include "rung/host/log_file.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/lab/experiment.hpp"
#include "rung/lab/json.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

constexpr std::uintmax_t kRoomForModel = 1 << 16;

MetaConfig read_method(Flags& flags, MetaUse use) {
  try {
    return host::meta_config(flags.text("teacher").value_or(MetaConfig().teacher()), use);
  } catch (const host::Error& error) {
    throw UsageError(error.what());
  }
}

// The lifetimes that the flags describe.
struct Lifetimes {
  const Environment& environment;
  MetaConfig config;
  Experiment experiment;
  Problem problem;

  Lifetimes(Flags& flags, const Environments& environments, MetaUse use)
      : environment(read_environment(flags, environments)),
        config(read_method(flags, use)),
        experiment(environment, {}, read_changes(flags, environment)),
        problem(experiment.setup(0).problem) {
    config.targets = environment.meta_targets;
    flags.apply(config);
    if (experiment.changes().target) config.target = problem.target;
  }
};

void print_model(const host::Stored& stored, const std::string& path, bool json,
                 const std::optional<host::PredictionErrors>& tested) {
  JsonMembers members{{"teacher", json_text(host::to_text(stored.teacher))},
                      {"lifetimes", std::to_string(stored.lifetimes)},
                      {"weights", std::to_string(stored.weights.size())}};
  std::string text = "Wrote " + path + ": a model for " + host::to_text(stored.teacher) + " with " +
                     members[2].second + " weights, from " + members[1].second + " lifetimes.\n";
  if (tested) {
    members.insert(members.end(),
                   {{"error", host::fixed(tested->model, 5)},
                    {"error_without_history", host::fixed(tested->without_history, 5)},
                    {"error_of_zero", host::fixed(tested->zero, 5)}});
    text +=
        "Root mean squared error of predicted progress on held-out lifetimes:\n  the model         "
        "        " +
        members[3].second + "\n  the same without history  " + members[4].second +
        "\n  predicting no progress    " + members[5].second + "\n";
  }
  print(json ? json_object(members) + "\n" : text);
}

}  // namespace

void meta_train_command(Flags& flags, const Environments& environments) {
  Lifetimes lifetimes(flags, environments, MetaUse::meta_train);
  MetaConfig& config = lifetimes.config;
  config.seed = flags.count("seed", 0, 1000000).value_or(1);
  const std::string out = flags.required("out");
  host::MetaOptions options;
  options.threads = read_threads(flags);
  if (const auto held_out = flags.count("held_out", 0, 10000))
    options.held_out_lifetimes = static_cast<int>(*held_out);
  const CheckpointOptions checkpoint_options = read_checkpoint(flags);
  const bool json = flags.toggle("json");
  flags.finish();
  require_distinct({out, checkpoint_options.path}, files_read(lifetimes.experiment));
  host::check_writable(out, kRoomForModel);

  std::vector<NamedValue> settings{{"budget",
                                    {static_cast<float>(lifetimes.problem.budget.episodes),
                                     static_cast<float>(lifetimes.problem.budget.steps)}},
                                   {"target_given", {config.target ? 1.0F : 0.0F}}};
  for (const NamedValue& named : host::version_1_settings(config)) settings.push_back(named);
  host::Stored identity;
  identity.kind = FileKind::meta_training;
  identity.environment = host::to_name(lifetimes.experiment.environment().name);
  identity.teacher = host::to_name(config.teacher());
  identity.seed = config.seed;
  identity.settings = settings_checksum(lifetimes.problem, settings);
  const Checkpointing checkpointing(checkpoint_options, identity);
  if (checkpointing.enabled()) catch_interrupts();
  options.resume = checkpointing.resumed();
  options.save_every_seconds = checkpointing.interval_seconds();
  if (checkpointing.enabled())
    options.save = [&](host::Stored& checkpoint) { checkpointing.save(checkpoint); };

  const Progress bar = progress_bar("meta-training");
  options.on_progress = [&](int done) { return bar(static_cast<double>(done) / config.lifetimes); };
  host::MetaResult result =
      host::meta_train(lifetimes.environment.simulator, lifetimes.problem, config, options);
  if (!result.complete) checkpointing.fail_as_interrupted();
  result.stored.environment = identity.environment;
  host::write_stored(out, result.stored);
  print_model(result.stored, out, json, result.errors);
}

void collect_command(Flags& flags, const Environments& environments) {
  Lifetimes lifetimes(flags, environments, MetaUse::collect);
  MetaConfig& config = lifetimes.config;
  const TaskSpace& space = lifetimes.problem.space;
  // Above the seeds that comparisons start from, so that those stay held out.
  const std::uint64_t first_seed = flags.count("first_seed", 0, kLargestSeed).value_or(1000000);
  const std::string out = flags.required("out");
  const auto model_path = flags.text("model");
  host::ThreadPool pool(read_threads(flags));
  const bool json = flags.toggle("json");
  flags.finish();

  Changes changes = lifetimes.experiment.changes();
  changes.model = model_path.value_or("");
  std::optional<Experiment> taught;
  if (model_path) taught = Experiment(lifetimes.environment, {{config.teacher()}}, changes);
  const host::Collector collector(lifetimes.environment.simulator, lifetimes.problem, config,
                                  taught ? taught->plan(0, 0).teacher.model : nullptr);
  require_distinct({out}, files_read(lifetimes.experiment));
  host::GrowingFile log(out);
  {
    const Progress bar = progress_bar("collecting");
    pool.in_order(
        config.lifetimes,
        [&](int index) {
          const Assignment assignment = collector.assignment(first_seed + index);
          host::LogWriter writer(space, collector.has_trajectories());
          if (index == 0) writer.add_heading();
          writer.start(assignment.seed, assignment.target);
          collector.run(assignment, writer);
          writer.end();
          return writer.take();
        },
        [&](int index, const std::string& rows) {
          log.append(rows);
          bar((index + 1.0) / config.lifetimes);
        });
  }
  const std::string count = std::to_string(config.lifetimes);
  print(json ? json_object({{"lifetimes", count}}) + "\n"
             : "Wrote " + count + " lifetimes to " + out + ".\n");
}

void fit_command(Flags& flags, const Environments& /*environments*/) {
  MetaConfig config = read_method(flags, MetaUse::fit);
  flags.apply(config);
  config.seed = flags.count("seed", 0, 1000000).value_or(1);
  const std::string out = flags.required("out");
  const int threads = read_threads(flags);
  const bool json = flags.toggle("json");
  flags.finish(1, SIZE_MAX);
  require_distinct({out}, {flags.files().begin(), flags.files().end()});
  host::check_writable(out, kRoomForModel);
  host::Stored stored = host::fit_logs(flags.files(), config, threads, remark);
  host::write_stored(out, stored);
  print_model(stored, out, json, std::nullopt);
}

}  // namespace rung::lab
