// The commands that make models: meta-train, collect and fit.
#include "../experiment/names.hpp"
#include "commands.hpp"
#include "outputs.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"
#include "rung/lab/meta_training.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

std::uint64_t read_seed(Flags& flags) { return flags.count("seed", 0, 1000000).value_or(1); }

std::string read_teacher(Flags& flags) {
  const std::vector<std::string> known = host::meta_teachers();
  std::string teacher = flags.text("teacher").value_or(known[0]);
  if (std::count(known.begin(), known.end(), teacher) == 0)
    throw UsageError("only " + host::join(known, " and ") + " have models, not " +
                     host::quote(teacher));
  return teacher;
}

void write_model(host::MetaResult& result, const std::string& path, bool json) {
  host::Stored& stored = result.stored;
  host::write_stored(path, stored);
  const std::string teacher = host::to_text(stored.teacher);
  const std::string lifetimes = std::to_string(stored.lifetimes);
  const std::string weights = std::to_string(stored.weights.size());
  JsonMembers members{
      {"teacher", json_text(teacher)}, {"lifetimes", lifetimes}, {"weights", weights}};
  std::string text = "Wrote " + path + ": a model for " + teacher + " with " + weights +
                     " weights, from " + lifetimes + " lifetimes.\n";
  if (const auto& check = result.check) {
    members.insert(members.end(), {{"held_out_pairs", std::to_string(check->pairs)},
                                   {"is_general", check->kept ? "false" : "true"}});
    if (check->pairs > 1) {
      members.insert(members.end(), {{"gain", host::fixed(check->gain, 4)},
                                     {"gain_low", host::fixed(check->low, 4)},
                                     {"gain_high", host::fixed(check->high, 4)}});
    }
    text += "Check: " + check->text() + ".\n";
  }
  if (const auto& errors = result.errors) {
    Table table;
    const auto add = [&](const char* name, const char* meaning, double error) {
      members.emplace_back(name, host::fixed(error, 5));
      table.rows.push_back({"", meaning, members.back().second});
    };
    add("error", "the model", errors->model);
    add("error_without_history", "the same without history", errors->without_history);
    add("error_of_zero", "predicting no progress", errors->zero);
    text += "Root mean squared error of predicted progress on held-out lifetimes:\n" + table.text();
  }
  print(json ? json_object(members) + "\n" : text);
}

}  // namespace

void meta_train_command(Flags& flags, const Environments& environments) {
  const Environment& environment = read_environment(flags, environments);
  const Experiment experiment(environment, {}, read_changes(flags, environment));
  MetaConfig config = meta_config(experiment, read_teacher(flags));
  flags.apply(config);
  config.seed = read_seed(flags);
  const std::string out = flags.required("out");
  MetaTrainOptions options;
  options.threads = read_threads(flags);
  if (const auto held_out = flags.count("held_out", 0, 10000))
    options.held_out_lifetimes = static_cast<int>(*held_out);
  options.checkpoint = read_checkpoint(flags);
  const bool json = flags.toggle("json");
  flags.finish();
  check_outputs({{OutputKind::model, out}, {OutputKind::checkpoint, options.checkpoint.path}},
                files_read(experiment));

  if (!options.checkpoint.path.empty()) catch_interrupts();
  options.on_progress = progress_bar("meta-training");
  host::MetaResult result = meta_train(experiment, config, options);
  write_model(result, out, json);
}

void collect_command(Flags& flags, const Environments& environments) {
  const Environment& environment = read_environment(flags, environments);
  const std::string teacher = read_teacher(flags);
  Changes changes = read_changes(flags, environment);
  changes.model = flags.text("model").value_or("");
  std::vector<Entrant> entrants;
  if (!changes.model.empty()) entrants.push_back({teacher});
  const Experiment experiment(environment, entrants, changes);
  MetaConfig config = meta_config(experiment, teacher, MetaUse::collect);
  flags.apply(config);
  CollectOptions options{flags.required("out")};
  options.first_seed = flags.count("first_seed", 0, kLargestSeed).value_or(options.first_seed);
  options.threads = read_threads(flags);
  options.resume = flags.toggle("resume");
  const bool json = flags.toggle("json");
  flags.finish();
  check_outputs({{OutputKind::log, options.log}}, files_read(experiment));

  options.on_progress = progress_bar("collecting");
  collect(experiment, config, options);
  const std::string count = std::to_string(config.lifetimes);
  print(json ? json_object({{"lifetimes", count}}) + "\n"
             : "Wrote " + count + " lifetimes to " + options.log + ".\n");
}

void fit_command(Flags& flags, const Environments& environments) {
  const LogFlags logs(flags, environments);
  MetaConfig config = host::meta_config(read_teacher(flags), MetaUse::fit);
  flags.apply(config);
  config.seed = read_seed(flags);
  const std::string out = flags.required("out");
  const int threads = read_threads(flags);
  const bool json = flags.toggle("json");
  flags.finish(1, SIZE_MAX);
  check_outputs({{OutputKind::model, out}}, logs.paths());

  host::MetaResult result;
  result.stored = fit(logs.read(), config, threads, remark);
  write_model(result, out, json);
}

}  // namespace rung::lab
