#include "rung/lab/training.hpp"

#include <chrono>

#include "checkpointing.hpp"
#include "rung/host/files.hpp"
#include "rung/host/log_reader.hpp"
#include "rung/host/log_writer.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/flags.hpp"

namespace rung::lab {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

// Whether the text is the start of the one lifetime that the checkpoint has run.
bool is_log_of(const host::Stored& saved, std::string_view text, bool with_trajectories) {
  try {
    host::LogReader reader;
    reader.add("", text);
    const host::Logs logs = reader.finish();
    if (text.back() != '\n' || logs.lifetimes.size() != 1) return false;
    const host::LoggedLifetime& lifetime = logs.lifetimes[0];
    return lifetime.seed == saved.seed && !lifetime.whole &&
           (with_trajectories || lifetime.episodes() == saved.episodes);
  } catch (const host::Error&) {
    return false;
  }
}

// Whether the rows are only what this lifetime wrote after its last checkpoint.
bool continues(std::uint64_t seed, std::string_view rows) {
  const std::string label = std::to_string(seed) + ",";
  for (const std::string& row : host::split(rows, "\n")) {
    // A crash can leave zeros at a file's end.
    const std::string start = row.substr(0, std::min(row.find('\0'), label.size()));
    if (label.rfind(start, 0) != 0 || row.rfind(label + "start", 0) == 0) return false;
  }
  return true;
}

RunIdentity identity_of(const Experiment& experiment, const Plan& plan) {
  const host::TeacherChoice& teacher = plan.teacher;
  RunIdentity identity(FileKind::training, experiment, teacher.name, plan.seed, plan.problem);
  const Settings defaults = Settings::of(*teacher.kind);
  const auto add = [&](const char* name, Span<const float> value) {
    identity.add("the teacher's " + flag_name(name), value);
  };
  for (const auto& [setting, value] : defaults.entries) add(setting.name, value);
  for (const NamedValue& named : teacher.settings) add(named.name, named.value);
  add("capacity", Numbers{static_cast<float>(teacher.capacity)});
  add("model", teacher.model != nullptr ? teacher.model->weights : Span<const float>());

  // Format 1 summed the settings that were given, and an environment may since name a default.
  std::vector<NamedValue> not_default;
  for (const NamedValue& named : teacher.settings) {
    const auto is_same = [&](const auto& entry) {
      return std::string_view(named.name) == entry.first.name &&
             std::equal(named.value.begin(), named.value.end(), entry.second.begin(),
                        entry.second.end());
    };
    if (std::none_of(defaults.entries.begin(), defaults.entries.end(), is_same))
      not_default.push_back(named);
  }
  identity.format_1_checksums = {format_1_checksum(plan.problem, teacher.settings),
                                 format_1_checksum(plan.problem, not_default)};
  return identity;
}

// One lifetime, with its log and its checkpoints.
class Training {
 public:
  Training(const Experiment& experiment, const TrainOptions& options)
      : options_(options),
        plan_(experiment.plan(0, options.seed)),
        checkpointing_(options.checkpoint, identity_of(experiment, plan_)),
        with_trajectories_(plan_.teacher.model != nullptr &&
                           plan_.teacher.model->shape.flat().context == Context::trajectories),
        writer_(plan_.problem.space, with_trajectories_),
        run_(plan_.start(options.log.empty() ? nullptr : &writer_)) {
    const host::Stored* resumed = checkpointing_.resumed();
    if (resumed != nullptr)
      host::check(load_whole(read_only_storage(resumed->state), *run_), checkpointing_.path());
    if (options.log.empty()) return;
    if (!run_->student().policy().weights.empty()) writer_.watch(run_->student());
    if (resumed != nullptr) {
      continue_log(*resumed);
      return;
    }
    log_.emplace(options.log);
    writer_.add_heading();
    writer_.start(plan_.seed, plan_.problem.target, experiment.entrants()[0].label);
  }

  Trained finish() {
    const Lifetime& lifetime = run_->lifetime();
    // A student that cannot be saved fails now, not after a minute.
    if (checkpointing_.enabled())
      host::check(with_state([](const State& state) { return state.check(); }, *run_));
    for (auto saved_at = Clock::now(), written_at = saved_at; !lifetime.finished();) {
      run_a_while();
      const bool stop = options_.on_progress && !options_.on_progress(lifetime.progress());
      // The log is kept current, so that a report can be made of a run that is still going.
      if (writer_.size() > 1U << 20U || seconds_since(written_at) >= 1.0 || stop) {
        write_log();
        written_at = Clock::now();
      }
      const bool due = !checkpointing_.only_at_the_end() &&
                       seconds_since(saved_at) >= checkpointing_.interval_seconds();
      if (checkpointing_.enabled() && (due || stop)) {
        save();
        saved_at = Clock::now();
      }
      if (stop) checkpointing_.fail_as_interrupted();
    }
    // Saved before the log's last rows, which a longer run would have later.
    Trained trained{run_->finish(), checkpointing_.enabled() ? save() : policy_file()};
    trained.policy_score = policy_score_;
    writer_.add_score(trained.result.final_score);
    writer_.end();
    write_log();
    return trained;
  }

 private:
  void continue_log(const host::Stored& saved) {
    const std::string& path = options_.log;
    if (saved.log_bytes == 0) {
      throw host::Error(checkpointing_.path() +
                        " was saved without --log, so a log cannot continue from it");
    }
    std::string text;
    if (!host::is_stream(path)) {
      text = host::read_file(path, host::kMostLogMegabytes);
      const std::string_view kept = std::string_view(text).substr(0, saved.log_bytes);
      const std::uint32_t checksum = checksum_of_text(kept);
      const bool same =
          kept.size() == saved.log_bytes &&
          (checkpointing_.resumed_format_1() ? is_log_of(saved, kept, with_trajectories_)
                                             : checksum == checkpointing_.log_checksum());
      if (!same)
        throw host::Error(path + " is not the log that " + checkpointing_.path() +
                          " was saved with");
      if (!continues(saved.seed, std::string_view(text).substr(kept.size())))
        throw host::Error(path + " has gained other lifetimes, so this run cannot continue it");
      checkpointing_.log_checksum() = checksum;
    }
    log_.emplace(path, saved.log_bytes);
    writer_.resume(saved.seed, std::string_view(text).substr(0, text.find('\n')));
  }

  // The clock costs as much as a step of one cheap environment.
  void run_a_while() {
    Lifetime& lifetime = run_->lifetime();
    const std::uint64_t until = lifetime.steps() + 256;
    for (int i = 0; i < 256 && lifetime.steps() < until && !lifetime.finished(); ++i) {
      run_->step();
      if (log_ && lifetime.new_score()) writer_.add_score(*lifetime.new_score());
    }
  }

  void write_log() {
    const std::string rows = writer_.take();
    if (!log_) return;
    log_->append(rows);
    checkpointing_.log_checksum() = checksum_of_text(rows, checkpointing_.log_checksum());
  }

  host::Stored policy_file() {
    host::Stored file;
    file.episodes = run_->lifetime().episodes();
    file.steps = run_->lifetime().steps();
    const host::Run::Scored kept = options_.keep_last ? run_->last() : run_->best();
    file.hold(kept.snapshot);
    policy_score_ = kept.score;
    file.seed = plan_.seed;
    return file;
  }

  host::Stored save() {
    write_log();
    host::Stored checkpoint = policy_file();
    checkpoint.log_bytes = log_ ? log_->size() : 0;
    checkpoint.save_state(*run_);
    checkpointing_.save(checkpoint);
    return checkpoint;
  }

  const TrainOptions& options_;
  Plan plan_;
  Checkpointing checkpointing_;
  bool with_trajectories_;
  host::LogWriter writer_;
  std::unique_ptr<host::Run> run_;
  std::optional<host::GrowingFile> log_;
  float policy_score_ = 0.0F;
};

}  // namespace

Trained train(const Experiment& experiment, const TrainOptions& options) {
  return Training(experiment, options).finish();
}

}  // namespace rung::lab
