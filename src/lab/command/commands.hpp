// Each command reads its flags, makes a library call and prints the result, or throws.
#pragma once

#include <string>

#include "rung/host/log_reader.hpp"
#include "rung/lab/flags.hpp"
#include "rung/lab/training.hpp"

namespace rung::lab {

using Environments = std::vector<Environment>;

void train_command(Flags& flags, const Environments& environments);
void compare_command(Flags& flags, const Environments& environments);
void meta_train_command(Flags& flags, const Environments& environments);
void collect_command(Flags& flags, const Environments& environments);
void fit_command(Flags& flags, const Environments& environments);
void report_command(Flags& flags, const Environments& environments);
void play_command(Flags& flags, const Environments& environments);
void export_command(Flags& flags, const Environments& environments);
void inspect_command(Flags& flags, const Environments& environments);

// The usage, or the settings of one topic: a teacher's name, "learner" or "meta-train".
std::string help(const std::string& program, const std::string& topic,
                 const Environments& environments);

// The flags that several commands share.
inline constexpr std::uint64_t kLargestSeed = 1ULL << 53U;  // JSON holds any up to here exactly.
const Environment& named_environment(const std::string& name, const Environments& environments);
const Environment& read_environment(Flags& flags, const Environments& environments);
CheckpointOptions read_checkpoint(Flags& flags);

// The logs that a command's arguments name, each perhaps as TEACHER=FILE, and how to read them.
class LogFlags {
 public:
  LogFlags(Flags& flags, const Environments& environments);

  const std::vector<std::string>& paths() const { return paths_; }
  host::Logs read() const;

 private:
  const Environment* environment_ = nullptr;
  std::optional<std::string> target_;
  std::optional<host::SolvedRule> solved_;
  host::LogOptions options_;
  std::vector<std::string> paths_;
  std::map<std::string, std::string> teachers_;  // By path.
};

}  // namespace rung::lab
