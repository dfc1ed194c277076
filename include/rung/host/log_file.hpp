// Lifetimes as CSV, an event a row. docs/formats.md describes the columns.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rung/train/record.hpp"

namespace rung::host {

inline constexpr int kMostLogMegabytes = 2048;

// Gathers rows, to be taken and written in pieces.
class LogWriter final : public Recorder {
 public:
  LogWriter(const TaskSpace& space, bool with_trajectories);

  // The column names, and the rows that describe the task space.
  void add_heading();
  void start(std::uint64_t seed, const std::optional<Task>& target);
  // Continues a lifetime whose start is already in the file.
  void resume(std::uint64_t seed) { lifetime_ = std::to_string(seed); }
  Status add(const Event& event) override;
  void end();

  std::size_t size() const { return text_.size(); }
  std::string take() { return std::exchange(text_, {}); }

 private:
  using Cells = std::vector<std::string>;
  Cells task_cells(const Task& task) const;
  void add_row(std::string_view kind, Cells cells);

  TaskSpace space_;
  int context_columns_;
  std::string lifetime_;
  std::string text_;
};

// A task space that owns its numbers.
struct LoggedSpace {
  int tasks = 0;
  int dims = 0;
  std::vector<float> low, high, contexts;

  TaskSpace view() const;
  bool operator==(const LoggedSpace& other) const;
};

struct LogSummary {
  int lifetimes = 0;
  bool cut_short = false;  // The last lifetime had no end, and was left out.
};

// Calls `use` with each whole lifetime.
using LifetimeUser = std::function<void(const LoggedSpace& space, const LifetimeRecord& record)>;
LogSummary parse_log(const std::string& name, std::string_view text, const LifetimeUser& use);

}  // namespace rung::host
