#include "checkpointing.hpp"

#include <filesystem>

#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {

namespace fs = std::filesystem;

Checkpointing::Checkpointing(Flags& flags)
    : path_(flags.text("checkpoint")),
      resume_(flags.toggle("resume")),
      interval_seconds_(
          static_cast<double>(flags.count("checkpoint_seconds", 0, 1000000).value_or(60))) {
  if (resume_ && !path_) throw UsageError("--resume needs --checkpoint");
}

void Checkpointing::open(const host::Stored& identity) {
  if (!path_) return;
  identity_ = identity;
  host::check_writable(*path_);
  catch_interrupts();
  if (!resume_) {
    std::error_code error;
    if (fs::file_size(*path_, error) > 0 && !error) {
      throw host::Error(
          *path_ + " already exists: add --resume to continue it, or remove it to start again");
    }
    return;
  }
  const host::Stored& saved = resumed_.emplace(host::read_stored(*path_));
  const auto expect = [&](bool same, const std::string& difference) {
    if (!same) throw host::Error(*path_ + " " + difference);
  };
  expect(saved.kind == identity.kind, "is not a checkpoint of this command");
  expect(saved.environment == identity.environment,
         "is of the environment " + host::quote(host::to_text(saved.environment)));
  expect(saved.teacher == identity.teacher,
         "is of the teacher " + host::quote(host::to_text(saved.teacher)));
  expect(saved.seed == identity.seed, "is of seed " + std::to_string(saved.seed));
  expect(saved.settings == identity.settings,
         "was saved with other settings, instances or target: resume with the same flags");
}

void Checkpointing::save(host::Stored& checkpoint) const {
  checkpoint.kind = identity_.kind;
  checkpoint.environment = identity_.environment;
  checkpoint.teacher = identity_.teacher;
  checkpoint.seed = identity_.seed;
  checkpoint.settings = identity_.settings;
  host::write_stored(*path_, checkpoint);
}

void Checkpointing::fail_as_interrupted() const {
  throw host::Error("interrupted; " + *path_ + " holds the run so far, and --resume continues it");
}

void require_distinct(const std::vector<std::optional<std::string>>& outputs,
                      const std::vector<std::optional<std::string>>& inputs) {
  std::set<fs::path> seen;
  const auto is_new = [&](const std::string& path) {
    std::error_code ignored;
    return fs::is_other(fs::status(path, ignored)) ||
           seen.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second;
  };
  for (const auto& input : inputs) {
    if (input) is_new(*input);
  }
  for (const auto& output : outputs) {
    if (output && !is_new(*output)) throw UsageError(*output + " is given for two different files");
  }
}

}  // namespace rung::lab
