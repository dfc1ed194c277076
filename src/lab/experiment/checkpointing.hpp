// The checkpoint file of a training or a meta-training.
#pragma once

#include "rung/lab/training.hpp"

namespace rung::lab {

class Checkpointing {
 public:
  // Checks the file before any work. `identity` has the kind, names, seed and settings that
  // each saved file gets, and that a resumed one must have.
  Checkpointing(CheckpointOptions options, host::Stored identity);

  bool enabled() const { return !options_.path.empty(); }
  const std::string& path() const { return options_.path; }
  double interval_seconds() const { return options_.every_seconds; }
  // Null unless resuming.
  const host::Stored* resumed() const { return resumed_ ? &*resumed_ : nullptr; }

  void save(host::Stored& checkpoint) const;
  [[noreturn]] void fail_as_interrupted() const;

 private:
  CheckpointOptions options_;
  host::Stored identity_;
  std::optional<host::Stored> resumed_;
};

// Of all that a resumed run must share with the saved one.
std::uint32_t settings_checksum(const Problem& problem, const std::vector<NamedValue>& settings);

}  // namespace rung::lab
