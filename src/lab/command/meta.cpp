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

MetaConfig read_method(Flags& flags) {
  const std::string teacher = flags.text("teacher").value_or("mmacl");
  MetaConfig config;
  config.method =
      teacher == teacher_name(Method::mmacl_paper) ? Method::mmacl_paper : Method::mmacl;
  if (teacher != teacher_name(config.method)) {
    throw UsageError("only mmacl and mmacl-paper have models, not " + host::quote(teacher));
  }
  return config;
}

// The lifetimes that the flags describe.
struct Lifetimes {
  const Environment& environment;
  MetaConfig config;
  Experiment experiment;
  Problem problem;

  Lifetimes(Flags& flags, const Environments& environments)
      : environment(read_environment(flags, environments)),
        config(read_method(flags)),
        experiment(environment, {}, read_changes(flags, environment)),
        problem(experiment.setup(0).problem) {
    config.targets = environment.meta_targets;
    flags.apply(config);
    if (experiment.changes().target) config.target = problem.target;
    config.without_target =
        config.method == Method::mmacl && !problem.test_contexts.empty() && !config.target;
  }
};

void print_model(const host::Stored& stored, const std::string& path, bool json,
                 const host::MetaResult* tested) {
  JsonMembers members{{"teacher", json_text(host::to_text(stored.teacher))},
                      {"lifetimes", std::to_string(stored.lifetimes)},
                      {"weights", std::to_string(stored.weights.size())}};
  std::string text = "Wrote " + path + ": a model for " + host::to_text(stored.teacher) + " with " +
                     members[2].second + " weights, from " + members[1].second + " lifetimes.\n";
  if (tested != nullptr) {
    members.insert(members.end(),
                   {{"error", host::fixed(tested->error, 5)},
                    {"error_without_history", host::fixed(tested->error_without_history, 5)},
                    {"error_of_zero", host::fixed(tested->error_of_zero, 5)}});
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
  Lifetimes lifetimes(flags, environments);
  MetaConfig& config = lifetimes.config;
  config.seed = flags.count("seed", 0, 1000000).value_or(1);
  const std::string out = flags.required("out");
  host::MetaOptions options;
  options.threads = read_threads(flags);
  if (config.method == Method::mmacl_paper) {
    options.held_out_lifetimes = static_cast<int>(
        flags.count("held_out", 0, 10000).value_or(std::min(20, config.lifetimes)));
  }
  const CheckpointOptions checkpoint_options = read_checkpoint(flags);
  const bool json = flags.toggle("json");
  flags.finish();
  require_distinct({out, checkpoint_options.path}, files_read(lifetimes.experiment));
  host::check_writable(out, kRoomForModel);

  std::vector<NamedValue> settings{{"budget",
                                    {static_cast<float>(lifetimes.problem.budget.episodes),
                                     static_cast<float>(lifetimes.problem.budget.steps)}},
                                   {"target_given", {config.target ? 1.0F : 0.0F}}};
  for (const auto& [setting, value] : Settings::of(config).entries) {
    if (std::string(setting.name) != "lifetimes") settings.push_back({setting.name, value});
  }
  host::Stored identity;
  identity.kind = FileKind::meta_training;
  identity.environment = host::to_name(lifetimes.experiment.environment().name);
  identity.teacher = host::to_name(teacher_name(config.method));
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
  print_model(result.stored, out, json, options.held_out_lifetimes > 0 ? &result : nullptr);
}

void collect_command(Flags& flags, const Environments& environments) {
  Lifetimes lifetimes(flags, environments);
  MetaConfig& config = lifetimes.config;
  const TaskSpace& space = lifetimes.problem.space;
  // Above the seeds that comparisons start from, so that those stay held out.
  const std::uint64_t first_seed = flags.count("first_seed", 0, kLargestSeed).value_or(1000000);
  const std::string out = flags.required("out");
  const auto model_path = flags.text("model");
  host::ThreadPool pool(read_threads(flags));
  const bool json = flags.toggle("json");
  flags.finish();

  const host::HeapMetaTrainer untrained(config, space);
  Changes changes = lifetimes.experiment.changes();
  changes.model = model_path.value_or("");
  std::optional<Experiment> taught;
  if (model_path)
    taught = Experiment(lifetimes.environment, {{teacher_name(config.method)}}, changes);
  const Model& model = taught ? *taught->plan(0, 0).teacher.model : untrained.model();
  if (!model_path) config.exploration = 1.0F;
  if (config.method == Method::mmacl_paper) config.hold_updates = model.shape.period;
  require_distinct({out}, files_read(lifetimes.experiment));
  host::GrowingFile log(out);
  {
    const Progress bar = progress_bar("collecting");
    pool.in_order(
        config.lifetimes,
        [&](int index) {
          const Assignment assignment = assign(config, space, first_seed + index, false);
          host::LogWriter writer(space, model.shape.context == Context::trajectories);
          if (index == 0) writer.add_heading();
          writer.start(assignment.seed, assignment.target);
          host::run_assignment(lifetimes.experiment.environment().simulator, lifetimes.problem,
                               model, assignment, writer);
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
  MetaConfig config = read_method(flags);
  config.replay_megabytes = 128;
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
  print_model(stored, out, json, nullptr);
}

}  // namespace rung::lab
