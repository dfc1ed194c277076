// Joins the lifetimes of several logs.
#include "rung/host/log_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <numeric>
#include <tuple>

#include "log_table.hpp"
#include "rung/host/error.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

// Visits the fields that an event of its kind uses.
template <class Visit>
void used_fields(Event& event, const SpaceShape& space, Visit visit) {
  visit(event.kind);
  int contexts = 0;
  if (event.kind == EventKind::episode || event.kind == EventKind::validation) {
    visit(event.value);
    if (space.finite()) visit(event.task.index);
    contexts = space.finite() ? 0 : space.dims;
  }
  if (event.kind == EventKind::episode) {
    visit(event.success);
    visit(event.steps);
    visit(event.probability);
  }
  if (event.kind == EventKind::validation) visit(event.before);
  if (event.kind == EventKind::update) visit(event.losses);
  if (event.kind == EventKind::trajectory) contexts = std::tuple_size_v<TrajectoryEncoding>;
  for (int i = 0; i < contexts; ++i) visit(event.task.context[i]);
}

void put_in_order(Logs& logs) {
  std::vector<LoggedLifetime>& all = logs.lifetimes;
  for (LoggedLifetime& lifetime : all)
    lifetime.seed = parse<std::uint64_t>(split(lifetime.label, ".,")[0]).value_or(0);
  const auto key = [](const LoggedLifetime& lifetime) {
    const Task target = lifetime.target.value_or(-1);
    return std::tuple<std::uint64_t, std::string_view, std::string_view, std::string_view, bool,
                      int, decltype(target.context)>(lifetime.seed, lifetime.label,
                                                     lifetime.teacher, lifetime.packed(),
                                                     lifetime.whole, target.index, target.context);
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const auto& a, const auto& b) { return key(a) < key(b); });
  const auto end = std::unique(all.begin(), all.end(),
                               [&](const auto& a, const auto& b) { return key(a) == key(b); });
  if (end == all.end()) return;
  logs.notes.push_back(
      "lifetimes that are given twice count once: " + std::to_string(all.end() - end) + " of " +
      std::to_string(all.size()) + " are left out");
  all.erase(end, all.end());
}

// The mean of each group's latest values, and of those means.
class Windows {
 public:
  Windows(int groups, int length) : groups_(groups), length_(length) {}

  // Empty until every group's window is full.
  std::optional<double> add(int group, double value) {
    std::deque<double>& window = windows_[group];
    window.push_back(value);
    total_ += value;
    if (static_cast<int>(window.size()) == length_) ++full_;
    if (static_cast<int>(window.size()) > length_) {
      total_ -= window.front();
      window.pop_front();
    }
    return full_ == groups_ ? std::optional(total_ / groups_ / length_) : std::nullopt;
  }

 private:
  int groups_;
  int length_;
  int full_ = 0;
  double total_ = 0.0;
  std::map<int, std::deque<double>> windows_;
};

bool is_near(const Task& task, const Task& target, const TaskSpace& space) {
  if (space.finite()) return task.index == target.index;
  for (int dim = 0; dim < space.dims; ++dim) {
    if (std::abs(task.context[dim] - target.context[dim]) >
        0.1F * (space.high[dim] - space.low[dim]))
      return false;
  }
  return true;
}

}  // namespace

LoggedSpace LoggedSpace::of(const TaskSpace& space) {
  const auto copy = [](Span<const float> values, bool used) {
    return used ? std::vector<float>(values.begin(), values.end()) : std::vector<float>();
  };
  return {space.tasks, space.dims, copy(space.low, !space.finite()),
          copy(space.high, !space.finite()), copy(space.contexts, space.finite())};
}

TaskSpace LoggedSpace::view() const {
  if (dims == 0) return TaskSpace::discrete(tasks);
  return tasks > 0 ? TaskSpace::instances(contexts, dims) : TaskSpace::box(low, high);
}

bool LoggedSpace::operator==(const LoggedSpace& other) const {
  return std::tie(tasks, dims, low, high, contexts) ==
         std::tie(other.tasks, other.dims, other.low, other.high, other.contexts);
}

void LoggedLifetime::add(const Event& event, const SpaceShape& space) {
  Event copy = event;
  used_fields(copy, space, [&](const auto& field) {
    packed_.append(reinterpret_cast<const char*>(&field), sizeof field);
  });
  ++event_count_;
  if (event.kind == EventKind::episode) ++episodes_;
}

std::vector<Event> LoggedLifetime::events(const TaskSpace& space) const {
  std::vector<Event> all(event_count_);
  const char* next = packed_.data();
  for (Event& event : all) {
    used_fields(event, space, [&](auto& field) {
      std::memcpy(&field, next, sizeof field);
      next += sizeof field;
    });
    const bool has_task = event.kind == EventKind::episode || event.kind == EventKind::validation;
    if (has_task && space.kind == SpaceKind::instances) event.task = space.task(event.task.index);
  }
  return all;
}

void LoggedLifetime::clear_events() {
  packed_.clear();
  event_count_ = episodes_ = 0;
}

struct LogReader::Parts {
  LogOptions options;
  Logs logs;
  EpisodeTables tables;
  std::map<std::pair<std::size_t, std::size_t>, std::string> files;  // By size and hash.
};

LogReader::LogReader(LogOptions options) : parts_(std::make_unique<Parts>()) {
  parts_->options = std::move(options);
}

LogReader::~LogReader() = default;

void LogReader::add(const std::string& name, std::string_view text) {
  const auto [first, is_new] =
      parts_->files.emplace(std::pair(text.size(), std::hash<std::string_view>()(text)), name);
  if (!is_new) {
    parts_->logs.notes.push_back(name + " is the same as " + first->second + ", and counts once");
    return;
  }
  LogTable table(name, text, parts_->options);
  if (table.has(kEvent)) {
    read_events(table, parts_->logs);
  } else {
    parts_->tables.read(table, parts_->logs);
  }
}

Logs LogReader::finish() {
  Logs& logs = parts_->logs;
  const LogOptions& options = parts_->options;
  if (logs.space.empty()) logs.space = options.space;
  if (logs.space.empty() || logs.space.tasks == options.space.tasks)
    logs.task_names = options.task_names;
  parts_->tables.finish(logs, logs.space == options.space ? options.target : std::nullopt);
  if (options.task_columns.empty() &&
      logs.space.dims == static_cast<int>(options.dimension_names.size()) && logs.space.dims > 0) {
    logs.dimension_names = options.dimension_names;
  }
  put_in_order(logs);
  return std::move(logs);
}

Logs read_logs(const std::vector<std::string>& paths, const LogOptions& options) {
  LogReader reader(options);
  for (const std::string& path : paths) reader.add(path, read_file(path, kMostLogMegabytes));
  return reader.finish();
}

void derive_solved(LoggedLifetime& lifetime, const TaskSpace& space, const SolvedRule& rule) {
  if (lifetime.episodes() > 0 && !(rule.by_success ? lifetime.has_successes : lifetime.has_returns))
    throw Error(lifetime.file + " has no " + (rule.by_success ? "success" : "return") + " column");
  if (rule.window < 1) throw Error("the window for solving must hold at least one episode");
  const bool each_task = !lifetime.target && space.finite();
  Windows windows(each_task ? space.tasks : 1, rule.window);
  const std::vector<Event> events = lifetime.events(space);
  lifetime.clear_events();
  bool solved = false;
  for (const Event& event : events) {
    if (event.kind != EventKind::solved) lifetime.add(event, space);
    if (solved || event.kind != EventKind::episode) continue;
    if (lifetime.target && !is_near(event.task, *lifetime.target, space)) continue;
    const auto mean =
        windows.add(each_task ? event.task.index : 0,
                    rule.by_success ? static_cast<float>(event.success) : event.value);
    solved = mean && static_cast<float>(*mean) >= rule.mark;
    if (solved) lifetime.add({EventKind::solved}, space);
  }
}

}  // namespace rung::host
