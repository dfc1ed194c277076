// Reads logs as people have them: rung's own, with an event a row; a plain table of episodes; or
// Stable-Baselines3's monitor.csv. docs/logs.md describes them.
//
//   const rung::host::Logs logs = rung::host::read_logs({"shard-1.csv", "shard-2.csv"});
//   for (const auto& lifetime : logs.lifetimes) use(lifetime.events(logs.space.view()));
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rung/train/record.hpp"

namespace rung::host {

inline constexpr int kMostLogMegabytes = 2048;

// A task space that owns its numbers.
struct LoggedSpace {
  int tasks = 0;
  int dims = 0;
  std::vector<float> low, high, contexts;

  static LoggedSpace of(const TaskSpace& space);
  TaskSpace view() const;
  bool empty() const { return tasks == 0 && dims == 0; }
  bool operator==(const LoggedSpace& other) const;
};

// A number that is logged for the report alone.
struct Reading {
  enum class Kind : std::uint8_t { score, kl, clip_fraction, explained_variance };
  Kind kind;
  float value;
  std::size_t after_episodes;
};

class LoggedLifetime {
 public:
  std::string label;
  std::string teacher;  // Empty if the log does not say.
  std::string file;
  std::uint64_t seed = 0;  // The label, if that is a number.
  std::optional<Task> target;
  bool whole = true;  // False if it is still running, or was cut short.
  bool has_returns = false;
  bool has_successes = false;
  std::vector<Reading> readings;

  // Events are kept packed, at about a sixth of their size.
  void add(const Event& event, const SpaceShape& space);
  std::vector<Event> events(const TaskSpace& space) const;
  void clear_events();
  std::size_t event_count() const { return event_count_; }
  std::size_t episodes() const { return episodes_; }
  // Equal if the events are.
  const std::string& packed() const { return packed_; }

 private:
  std::string packed_;
  std::size_t event_count_ = 0;
  std::size_t episodes_ = 0;
};

struct LogOptions {
  // For tables of episodes, which do not describe their tasks. Without a space, it is the smallest
  // that holds every task in the logs.
  LoggedSpace space;
  std::optional<Task> target;                // In that space.
  std::vector<std::string> task_columns;     // If they are not `task`, or `context_1` and on.
  std::vector<std::string> dimension_names;  // Columns with these names are recognised too.
  std::vector<std::string> task_names;
};

struct Logs {
  LoggedSpace space;
  std::vector<std::string> dimension_names;
  std::vector<std::string> task_names;
  // In an order that depends on neither the names nor the order of the files. A lifetime that was
  // given twice is here once.
  std::vector<LoggedLifetime> lifetimes;
  // Sentences on what was merged, left out or numbered.
  std::vector<std::string> notes;
};

class LogReader {
 public:
  explicit LogReader(LogOptions options = {});
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  ~LogReader();

  // `name` is the file's path. Throws with its line and the cause.
  void add(const std::string& name, std::string_view text);
  Logs finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

Logs read_logs(const std::vector<std::string>& paths, const LogOptions& options = {});

// When a lifetime counts as solved, for logs that do not say: once the mean of the last `window`
// episodes on its target reaches `mark`. In a box, those are the episodes within a tenth of each
// dimension's range. With no target it is the mean over all tasks; in a box, the last episodes.
struct SolvedRule {
  bool by_success = true;  // Otherwise by return.
  float mark = 0.8F;
  int window = 20;
};

// Replaces the lifetime's `solved` events.
void derive_solved(LoggedLifetime& lifetime, const TaskSpace& space, const SolvedRule& rule);

}  // namespace rung::host
