#include "checkpointing.hpp"

#include <filesystem>

#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/settings.hpp"

namespace rung::lab {

namespace fs = std::filesystem;

Checkpointing::Checkpointing(CheckpointOptions options, host::Stored identity)
    : options_(std::move(options)), identity_(std::move(identity)) {
  if (!enabled()) return;
  host::check_writable(path());
  if (!options_.resume) {
    std::error_code error;
    if (fs::file_size(path(), error) > 0 && !error) {
      throw host::Error(
          path() + " already exists: add --resume to continue it, or remove it to start again");
    }
    return;
  }
  const host::Stored& saved = resumed_.emplace(host::read_stored(path()));
  const auto expect = [&](bool same, const std::string& difference) {
    if (!same) throw host::Error(path() + " " + difference);
  };
  expect(saved.kind == identity_.kind, "is not a checkpoint of this command");
  expect(saved.environment == identity_.environment,
         "is of the environment " + host::quote(host::to_text(saved.environment)));
  expect(saved.teacher == identity_.teacher,
         "is of the teacher " + host::quote(host::to_text(saved.teacher)));
  expect(saved.seed == identity_.seed, "is of seed " + std::to_string(saved.seed));
  expect(saved.settings == identity_.settings,
         "was saved with other settings, instances or target: resume with the same flags");
}

void Checkpointing::save(host::Stored& checkpoint) const {
  checkpoint.kind = identity_.kind;
  checkpoint.environment = identity_.environment;
  checkpoint.teacher = identity_.teacher;
  checkpoint.seed = identity_.seed;
  checkpoint.settings = identity_.settings;
  host::write_stored(path(), checkpoint);
}

void Checkpointing::fail_as_interrupted() const {
  if (!enabled()) throw Interrupted("interrupted");
  throw Interrupted("interrupted; " + path() + " holds the run so far, and --resume continues it");
}

std::uint32_t settings_checksum(const Problem& problem, const std::vector<NamedValue>& settings) {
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
  for (const Settings& list : {Settings::of(problem.shape), Settings::of(problem.learner)}) {
    for (const auto& [setting, value] : list.entries) add(value);
  }
  for (const int width : problem.shape.hidden.of) text += std::to_string(width) + ",";
  add(problem.space.contexts);
  add(problem.test_contexts);
  add({&problem.measure.solved_score, 1});
  if (problem.target) {
    add(problem.target->context);
    text += std::to_string(problem.target->index);
  }
  return crc32({reinterpret_cast<const std::uint8_t*>(text.data()), static_cast<int>(text.size())});
}

}  // namespace rung::lab
