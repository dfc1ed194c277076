// A command's output files. Each is checked before the work starts, so that no earlier file is
// lost to a slip such as a forgotten argument.
#pragma once

#include <string>
#include <vector>

#include "rung/lab/comparison.hpp"
#include "rung/lab/flags.hpp"

namespace rung::lab {

// Logs and checkpoints are never replaced; whoever writes them sees to that.
enum class OutputKind : std::uint8_t { model, header, page, picture, table, log, checkpoint };

struct Output {
  OutputKind kind;
  std::string path;  // Empty if it is not wanted.
};

// Refuses an output that is also another of the command's files, cannot be written, or would
// replace a file of another kind. If one is standard output, results go to standard error.
void check_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);
std::vector<std::string> files_read(const Experiment& experiment);

// The files that compare and report can write.
class ComparisonFiles {
 public:
  ComparisonFiles(Flags& flags, std::string page);

  void check(const std::vector<std::string>& inputs) const;
  bool need_traces() const { return !page_.empty() || !plot_.empty() || !curves_.empty(); }
  // Prints the comparison too.
  void write(const Comparison& comparison) const;

 private:
  std::string page_, plot_, curves_, runs_;
  bool json_;
};

}  // namespace rung::lab
