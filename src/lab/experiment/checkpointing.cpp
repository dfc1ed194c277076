#include "checkpointing.hpp"

#include <algorithm>

#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/flags.hpp"

namespace rung::lab {
namespace {

// Of PpoShape and PpoConfig, in the order in which format 1 summed them.
constexpr const char* kFormat1Learner =
    "activation lstm_units shared_critic environments rollout_steps rollout_episodes micro_batch "
    "sequence_steps cached_observations learning_rate beta1 beta2 epsilon max_gradient_norm "
    "discount gae_lambda clip_range epochs minibatch_steps entropy_weight value_weight kl_limit "
    "advantage_scaling normalise_observations initial_action_sd initialisation symbol_weight_sd "
    "head_weight_sd";

std::vector<float> as_floats(Span<const int> values) { return {values.begin(), values.end()}; }

}  // namespace

std::uint32_t checksum_of_text(std::string_view text, std::uint32_t so_far) {
  for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), 1U << 30U))) {
    const auto size = static_cast<int>(std::min<std::size_t>(text.size(), 1U << 30U));
    so_far = crc32({reinterpret_cast<const std::uint8_t*>(text.data()), size}, so_far);
  }
  return so_far;
}

RunIdentity::RunIdentity(FileKind file_kind, const Experiment& experiment, std::string teacher_name,
                         std::uint64_t run_seed, const Problem& problem)
    : kind(file_kind),
      environment(experiment.environment().name),
      teacher(std::move(teacher_name)),
      seed(run_seed) {
  add(Settings::of(problem.shape));
  add(Settings::of(problem.learner));
  add("--hidden", as_floats({problem.shape.hidden.of.data(), problem.shape.hidden.count}));
  add("--instances", problem.space.contexts);
  add("--test-instances", problem.test_contexts);
  add("--solved-score", {&problem.measure.solved_score, 1});
  const Task target = problem.target.value_or(-1);
  settings["--target"].assign(target.context.begin(), target.context.begin() + problem.space.dims);
  settings["--target"].push_back(static_cast<float>(target.index));
  add("the list of test tasks", as_floats(problem.test_tasks));
  add("the region's list of tasks", as_floats(problem.region.tasks));
  add("the region's low corner", problem.region.low);
  add("the region's high corner", problem.region.high);
}

void RunIdentity::add(const std::string& name, Span<const float> values) {
  settings[name].assign(values.begin(), values.end());
}

void RunIdentity::add(const Settings& list) {
  for (const auto& [setting, value] : list.entries) add(flag_name(setting.name), value);
}

std::uint32_t format_1_checksum(const Problem& problem, const std::vector<NamedValue>& settings) {
  std::string text;
  const auto add = [&](Span<const float> values) {
    for (const float value : values) text += host::shortest(value) + ",";
    text += ";";
  };
  std::map<std::string, Numbers> latest;
  for (const NamedValue& named : settings) latest[named.name] = named.value;
  for (const auto& [name, value] : latest) {
    text += name;
    add(value);
  }
  Settings learner = Settings::of(problem.shape);
  learner.add_all(problem.learner);
  for (const std::string& name : host::split(kFormat1Learner, " ")) {
    for (const auto& [setting, value] : learner.entries) {
      if (name == setting.name) add(value);
    }
  }
  for (const int width : problem.shape.hidden.of) text += std::to_string(width) + ",";
  add(problem.space.contexts);
  add(problem.measures_target() ? Span(problem.target->context.data(), problem.space.dims)
                                : problem.test_contexts);
  add({&problem.measure.solved_score, 1});
  if (problem.target) {
    add(problem.target->context);
    text += std::to_string(problem.target->index);
  }
  return checksum_of_text(text);
}

Checkpointing::Checkpointing(CheckpointOptions options, RunIdentity identity)
    : options_(std::move(options)), identity_(std::move(identity)) {
  if (!enabled()) return;
  to_stream_ = host::is_stream(path());
  host::check_writable(path());
  if (options_.resume) {
    check_resumed();
  } else if (!host::start_of_earlier_file(path(), 1).empty()) {
    throw host::Error(path() +
                      " already exists: add --resume to continue it, or remove it to start again");
  }
}

void Checkpointing::check_resumed() {
  if (to_stream_) throw UsageError("a run can only resume from a file, and " + path() + " is none");
  const host::Stored& saved = resumed_.emplace(host::read_stored(path()));
  const auto expect = [&](bool same, const std::string& difference) {
    if (!same) throw host::Error(path() + " " + difference);
  };
  expect(saved.kind == identity_.kind && !saved.state.empty(),
         "is not a checkpoint of this command");
  expect(saved.environment == host::to_name(identity_.environment),
         "is of the environment " + host::quote(host::to_text(saved.environment)));
  expect(saved.teacher == host::to_name(identity_.teacher),
         "is of the teacher " + host::quote(host::to_text(saved.teacher)));
  expect(saved.seed == identity_.seed, "is of seed " + std::to_string(saved.seed));

  Envelope run;
  host::check(run.read(read_only_storage(saved.state)), path());
  format_1_ = run.version == 1;
  if (format_1_) {
    const std::vector<std::uint32_t>& sums = identity_.format_1_checksums;
    return expect(std::count(sums.begin(), sums.end(), saved.settings) > 0,
                  "was saved with other settings, instances or target: resume with the same flags");
  }
  // The identity follows the run's own state.
  LoadReport report;
  const auto load_after_run = [&](const State& state) {
    return state.load(read_only_storage(saved.state), {run.bytes(), &report});
  };
  host::check(with_state(load_after_run, *this), path());
  for (const FreshPart& part : report.parts()) {
    expect(false, "was saved with other settings (" + host::describe(part.reason) +
                      "): resume with the same flags");
  }
}

void Checkpointing::fields(Archive& archive) {
  archive.section("log", 1, [&] { archive.field(log_checksum_); });
  archive.section("settings", 1, [&] {
    for (const auto& [name, values] : identity_.settings)
      archive.depends_on(name.c_str(), Span<const float>(values));
  });
}

void Checkpointing::save(host::Stored& checkpoint) {
  checkpoint.kind = identity_.kind;
  checkpoint.environment = host::to_name(identity_.environment);
  checkpoint.teacher = host::to_name(identity_.teacher);
  checkpoint.seed = identity_.seed;
  std::vector<std::uint8_t> own(checkpoint_bytes(*this));
  host::check(rung::save(buffer_storage(own), *this));
  checkpoint.state.insert(checkpoint.state.end(), own.begin(), own.end());
  host::write_stored(path(), checkpoint);
}

void Checkpointing::fail_as_interrupted() const {
  if (!enabled()) throw Interrupted("interrupted");
  throw Interrupted("interrupted; " + path() + " holds the run so far, and --resume continues it");
}

}  // namespace rung::lab
