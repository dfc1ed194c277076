#include "checkpointing.hpp"
#include "../command/commands.hpp"
#include "rung/lab/experiment.hpp"
#include "rung/lab/json.hpp"
#include "rung/host/files.hpp"
#include "rung/host/log_file.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

// One lifetime, with its log and its checkpoints.
class Training {
 public:
  Training(const Environment& environment, const Entrant& entrant, std::uint64_t seed,
           const std::optional<std::string>& log_path, const Checkpointing& checkpointing)
      : checkpointing_(checkpointing),
        writer_(entrant.problem.space,
                entrant.choice.model != nullptr &&
                    entrant.choice.model->shape.context == Context::trajectories),
        run_(environment.simulator, entrant.problem, entrant.choice, seed,
             log_path ? &writer_ : nullptr) {
    const host::Stored* resumed = checkpointing.resumed();
    if (resumed != nullptr)
      host::check(load(read_only_storage(resumed->state), run_.lifetime()), checkpointing.path());
    if (!log_path) return;
    if (resumed != nullptr && resumed->log_bytes == 0)
      throw host::Error(checkpointing.path() +
                        " was saved without --log, so a log cannot continue from it");
    log_.emplace(*log_path, resumed != nullptr ? resumed->log_bytes : 0);
    if (resumed != nullptr) {
      writer_.resume(seed);
    } else {
      writer_.add_heading();
      writer_.start(seed, entrant.problem.target);
    }
  }

  LifetimeResult finish() {
    using Clock = std::chrono::steady_clock;
    Lifetime& lifetime = run_.lifetime();
    ProgressBar bar("training");
    for (auto saved_at = Clock::now(); !lifetime.finished();) {
      // The clock costs as much as a step.
      for (int i = 0; i < 256 && !lifetime.finished(); ++i) host::check(lifetime.step());
      bar.show(lifetime.progress());
      if (log_ && writer_.size() > 1U << 20U) log_->append(writer_.take());
      const bool due = std::chrono::duration<double>(Clock::now() - saved_at).count() >=
                       checkpointing_.interval_seconds();
      if (!due && !interrupted()) continue;
      save();
      saved_at = Clock::now();
      if (interrupted()) checkpointing_.fail_as_interrupted();
    }
    // Saved before the log's last row, which a longer run would have later.
    save();
    writer_.end();
    if (log_) log_->append(writer_.take());
    return run_.finish();
  }

 private:
  void save() {
    if (!checkpointing_.enabled()) return;
    host::Stored checkpoint;
    if (log_) {
      log_->append(writer_.take());
      checkpoint.log_bytes = log_->size();
    }
    checkpoint.episodes = run_.lifetime().episodes();
    checkpoint.steps = run_.lifetime().steps();
    checkpoint.hold(run_.student().policy());
    checkpoint.save_state(run_.lifetime());
    checkpointing_.save(checkpoint);
  }

  const Checkpointing& checkpointing_;
  host::LogWriter writer_;
  host::Run run_;
  std::optional<host::GrowingFile> log_;
};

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

void train(Flags& flags) {
  // An environment with one task leaves nothing to teach.
  const std::string teacher = flags.text("env") == "pendulum"
                                  ? flags.text("teacher").value_or("target")
                                  : flags.required("teacher");
  Experiment experiment(flags, {teacher});
  const Entrant entrant = experiment.entrant(flags, teacher);
  const std::uint64_t seed = flags.count("seed", 0, kLargestSeed).value_or(1);
  const auto log_path = flags.text("log");
  Checkpointing checkpointing(flags);
  const bool json = flags.toggle("json");
  read_threads(flags);  // One lifetime takes one.
  flags.finish();
  require_distinct({log_path, flags.text("checkpoint")}, experiment.files_read());

  host::Stored identity;
  identity.kind = FileKind::training;
  identity.environment = host::to_name(experiment.environment().name);
  identity.teacher = host::to_name(entrant.choice.name);
  identity.seed = seed;
  identity.settings = settings_checksum(entrant.problem, entrant.choice.settings);
  checkpointing.open(identity);
  const LifetimeResult result =
      Training(experiment.environment(), entrant, seed, log_path, checkpointing).finish();
  print(json ? json_run(result) + "\n" : summary(result, experiment.measured()));
}

}  // namespace rung::lab
