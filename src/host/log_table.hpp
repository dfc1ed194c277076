// What the readers of both kinds of log share: the header, and the cells under it.
#pragma once

#include <map>
#include <set>

#include "log_columns.hpp"
#include "rung/host/csv.hpp"
#include "rung/host/log_reader.hpp"

namespace rung::host {

class LogTable {
 public:
  // Finds the header.
  LogTable(const std::string& name, std::string_view text, const LogOptions& options);

  const std::string& name() const { return name_; }
  // The present row, and comments before it.
  CsvReader& reader() { return reader_; }
  bool has(int column) const { return place_[column] >= 0; }
  // The header's names for the columns from kFirstContext on.
  const std::vector<std::string>& context_names() const { return context_names_; }
  int width() const { return static_cast<int>(header_.size()); }

  // Takes the present row as a header if it is one, as where files were joined.
  bool take_header();
  // Whether the present row starts with a # that may be a comment's or a label's.
  bool starts_with_hash() const { return reader_.fields()[0].rfind('#', 0) == 0; }
  void check_width() const;

  // Empty for NA and the like.
  std::string_view cell(int column) const;
  float number(int column);
  float number_or_zero(int column) { return cell(column).empty() ? 0.0F : number(column); }
  int whole_number(int column, int most);
  bool yes_or_no(int column);
  // The outcome of an episode's row. Each part must be on all of a lifetime's episodes, or none.
  void read_outcome(Event& episode, std::optional<std::array<bool, 3>>& given);
  [[noreturn]] void fail(const std::string& cause) const { reader_.fail(cause); }

 private:
  bool adopt(const std::vector<std::string>& row);
  void find_contexts(const std::vector<std::string>& keys, bool by_event);

  const std::string& name_;
  const LogOptions& options_;
  CsvReader reader_;
  std::vector<std::string> header_;
  std::vector<int> place_;
  std::vector<std::string> context_names_;
};

// Adds the lifetimes of a log with an event a row.
void read_events(LogTable& table, Logs& logs);

// Gathers tables of episodes. Their tasks get a meaning only when all have been read.
class EpisodeTables {
 public:
  void read(LogTable& table, Logs& logs);
  void finish(Logs& logs, const std::optional<Task>& target);

 private:
  struct Row {
    double time;
    int task;  // In tasks_.
    int steps;
    float total_return;
    bool success;
  };
  struct Run {
    LoggedLifetime lifetime;
    std::vector<Row> rows{};
    std::optional<std::array<bool, 3>> given{};
    std::optional<double> started{};  // A monitor's t_start.
  };
  struct SeenTask {
    std::string text;
    std::vector<float> numbers;  // Empty if it is a name.
    std::string place;           // Where it first stood, for messages.
  };

  void read_row(LogTable& table, Run& run);
  int read_task(LogTable& table);
  void merge_workers(Logs& logs);
  void describe_tasks(Logs& logs) const;
  static Task resolve(const SeenTask& seen, const Logs& logs);

  std::vector<Run> runs_;
  std::vector<SeenTask> tasks_;
  std::map<std::string, int> task_numbers_;
  bool by_context_ = false;
};

}  // namespace rung::host
