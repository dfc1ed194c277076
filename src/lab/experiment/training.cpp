#include "rung/lab/training.hpp"

#include <chrono>

#include "checkpointing.hpp"
#include "rung/host/files.hpp"
#include "rung/host/log_file.hpp"

namespace rung::lab {
namespace {

// One lifetime, with its log and its checkpoints.
class Training {
 public:
  Training(const Plan& plan, const std::string& log_path, const Checkpointing& checkpointing)
      : checkpointing_(checkpointing),
        writer_(plan.problem.space,
                plan.teacher.model != nullptr &&
                    plan.teacher.model->shape.flat().context == Context::trajectories),
        run_(plan.start(log_path.empty() ? nullptr : &writer_)) {
    const host::Stored* resumed = checkpointing.resumed();
    if (resumed != nullptr)
      host::check(load(read_only_storage(resumed->state), run_->lifetime()), checkpointing.path());
    if (log_path.empty()) return;
    if (resumed != nullptr && resumed->log_bytes == 0)
      throw host::Error(checkpointing.path() +
                        " was saved without --log, so a log cannot continue from it");
    log_.emplace(log_path, resumed != nullptr ? resumed->log_bytes : 0);
    if (resumed != nullptr) {
      writer_.resume(plan.seed);
    } else {
      writer_.add_heading();
      writer_.start(plan.seed, plan.problem.target);
    }
  }

  LifetimeResult finish(const Progress& on_progress) {
    using Clock = std::chrono::steady_clock;
    Lifetime& lifetime = run_->lifetime();
    for (auto saved_at = Clock::now(); !lifetime.finished();) {
      // The clock costs as much as a step.
      for (int i = 0; i < 256 && !lifetime.finished(); ++i) host::check(lifetime.step());
      const bool stop = on_progress && !on_progress(lifetime.progress());
      if (log_ && writer_.size() > 1U << 20U) log_->append(writer_.take());
      const bool due = std::chrono::duration<double>(Clock::now() - saved_at).count() >=
                       checkpointing_.interval_seconds();
      if (!due && !stop) continue;
      save();
      saved_at = Clock::now();
      if (stop) checkpointing_.fail_as_interrupted();
    }
    // Saved before the log's last row, which a longer run would have later.
    save();
    writer_.end();
    if (log_) log_->append(writer_.take());
    return run_->finish();
  }

 private:
  void save() {
    if (!checkpointing_.enabled()) return;
    host::Stored checkpoint;
    if (log_) {
      log_->append(writer_.take());
      checkpoint.log_bytes = log_->size();
    }
    checkpoint.episodes = run_->lifetime().episodes();
    checkpoint.steps = run_->lifetime().steps();
    checkpoint.hold(run_->student().snapshot());
    checkpoint.save_state(run_->lifetime());
    checkpointing_.save(checkpoint);
  }

  const Checkpointing& checkpointing_;
  host::LogWriter writer_;
  std::unique_ptr<host::Run> run_;
  std::optional<host::GrowingFile> log_;
};

}  // namespace

LifetimeResult train(const Experiment& experiment, const TrainOptions& options) {
  const Plan plan = experiment.plan(0, options.seed);
  host::Stored identity;
  identity.kind = FileKind::training;
  identity.environment = host::to_name(experiment.environment().name);
  identity.teacher = host::to_name(plan.teacher.name);
  identity.seed = options.seed;
  identity.settings = settings_checksum(plan.problem, plan.teacher.settings);
  const Checkpointing checkpointing(options.checkpoint, identity);
  return Training(plan, options.log, checkpointing).finish(options.on_progress);
}

}  // namespace rung::lab
