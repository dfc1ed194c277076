// The checkpoint file of a training or a meta-training.
#pragma once

#include "rung/lab/settings.hpp"
#include "rung/lab/training.hpp"

namespace rung::lab {

// All that a resumed run must share with the saved one.
struct RunIdentity {
  RunIdentity(FileKind file_kind, const Experiment& experiment, std::string teacher_name,
              std::uint64_t run_seed, const Problem& problem);

  // `name` is as the user knows it. A later value replaces an earlier one.
  void add(const std::string& name, Span<const float> values);
  void add(const Settings& list);

  FileKind kind;
  std::string environment;
  std::string teacher;
  std::uint64_t seed;
  // By name, so that a release which adds a setting still resumes older runs.
  std::map<std::string, std::vector<float>> settings;
  // A file of format 1 has only a checksum of the settings, which must be one of these.
  std::vector<std::uint32_t> format_1_checksums;
};

std::uint32_t format_1_checksum(const Problem& problem, const std::vector<NamedValue>& settings);

class Checkpointing {
 public:
  // Checks the file before any work.
  Checkpointing(CheckpointOptions options, RunIdentity identity);

  bool enabled() const { return !options_.path.empty(); }
  const std::string& path() const { return options_.path; }
  // A pipe takes one checkpoint, the last.
  bool only_at_the_end() const { return to_stream_; }
  double interval_seconds() const { return options_.every_seconds; }
  // Null unless resuming.
  const host::Stored* resumed() const { return resumed_ ? &*resumed_ : nullptr; }

  bool resumed_format_1() const { return format_1_; }
  // Of the run's log as far as it goes. A file of format 1 has none.
  std::uint32_t& log_checksum() { return log_checksum_; }

  // Gives the file its identity, and saves it.
  void save(host::Stored& checkpoint);
  [[noreturn]] void fail_as_interrupted() const;

  void fields(Archive& archive);

 private:
  void check_resumed();

  CheckpointOptions options_;
  RunIdentity identity_;
  bool to_stream_ = false;
  bool format_1_ = false;
  std::uint32_t log_checksum_ = 0;
  std::optional<host::Stored> resumed_;
};

std::uint32_t checksum_of_text(std::string_view text, std::uint32_t so_far = 0);

}  // namespace rung::lab
