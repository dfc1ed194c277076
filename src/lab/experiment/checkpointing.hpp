// --checkpoint and --resume, for train and meta-train alike.
#pragma once

#include "rung/lab/flags.hpp"
#include "rung/host/stored.hpp"

namespace rung::lab {

class Checkpointing {
 public:
  explicit Checkpointing(Flags& flags);

  // Checks the file before any work. `identity` has the kind, names, seed and settings that
  // each saved file gets, and that a resumed one must have.
  void open(const host::Stored& identity);

  bool enabled() const { return path_.has_value(); }
  const std::string& path() const { return *path_; }
  double interval_seconds() const { return interval_seconds_; }
  // Null unless resuming.
  const host::Stored* resumed() const { return resumed_ ? &*resumed_ : nullptr; }

  void save(host::Stored& checkpoint) const;
  [[noreturn]] void fail_as_interrupted() const;

 private:
  std::optional<std::string> path_;
  bool resume_;
  double interval_seconds_;
  host::Stored identity_;
  std::optional<host::Stored> resumed_;
};

// Refuses to write a result over one of the command's other files.
void require_distinct(const std::vector<std::optional<std::string>>& outputs,
                      const std::vector<std::optional<std::string>>& inputs = {});

}  // namespace rung::lab
