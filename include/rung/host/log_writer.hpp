// Writes lifetimes as CSV, an event a row. docs/logs.md describes the columns.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rung/train/record.hpp"
#include "rung/train/student.hpp"

namespace rung::host {

// Gathers rows, to be taken and written in pieces.
class LogWriter final : public Recorder {
 public:
  LogWriter(const TaskSpace& space, bool with_trajectories);

  // The column names, and the rows that describe the task space.
  void add_heading();
  void start(std::uint64_t seed, const std::optional<Task>& target, std::string_view teacher = {});
  // Continues a lifetime whose start is already in a file, in the columns of that file's header.
  void resume(std::uint64_t seed, std::string_view header);
  // Each update then has this student's statistics. It must outlive the writer.
  void watch(const Student& student) { student_ = &student; }
  Status add(const Event& event) override;
  void add_score(float score);
  void end();

  std::size_t size() const { return text_.size(); }
  std::string take() { return std::exchange(text_, {}); }

 private:
  using Cells = std::vector<std::string>;
  Cells blank_cells() const;
  Cells task_cells(const Task& task) const;
  void add_row(std::string_view kind, Cells cells);
  void add_line(const Cells& cells);

  TaskSpace space_;
  int context_columns_;
  bool format_1_ = false;
  const Student* student_ = nullptr;
  std::string lifetime_;
  std::string text_;
};

}  // namespace rung::host
