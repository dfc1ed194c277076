// Each command reads its flags, makes a library call and prints the result, or throws.
#pragma once

#include <string>

#include "rung/lab/flags.hpp"
#include "rung/lab/training.hpp"

namespace rung::lab {

using Environments = std::vector<Environment>;

void train_command(Flags& flags, const Environments& environments);
void compare_command(Flags& flags, const Environments& environments);
void meta_train_command(Flags& flags, const Environments& environments);
void collect_command(Flags& flags, const Environments& environments);
void fit_command(Flags& flags, const Environments& environments);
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

// Refuses to write a result over one of the command's other files. Empty names are skipped.
void require_distinct(const std::vector<std::string>& outputs,
                      const std::vector<std::string>& inputs = {});
std::vector<std::string> files_read(const Experiment& experiment);

}  // namespace rung::lab
