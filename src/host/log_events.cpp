// Reads a log with an event a row. The rows of several lifetimes may be interleaved.
#include <algorithm>

#include "log_table.hpp"
#include "rung/host/error.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

constexpr std::size_t kMostEvents = 4000000;

class EventParser {
 public:
  EventParser(LogTable& table, Logs& logs) : table_(table), logs_(logs) {}

  void parse() {
    while (table_.reader().next()) {
      if (table_.take_header()) {
        for (auto& entry : open_) entry.second.before_a_join = true;
        continue;
      }
      const std::string kind = canonical(table_.cell(kEvent));
      const std::string label(table_.cell(kLifetime));
      if (table_.starts_with_hash() &&
          !(label[0] == '#' && (kind == "start" || open_.count(label) > 0)))
        continue;
      if (table_.reader().unfinished() && kind != "end") break;
      table_.check_width();
      read_row(kind, label);
    }
    while (!open_.empty()) close(open_.begin(), false);
  }

 private:
  struct Open {
    LoggedLifetime lifetime;
    std::optional<std::array<bool, 3>> given;
    bool before_a_join = false;  // Another file was joined on since it started.
  };
  using OpenLifetimes = std::map<std::string, Open>;

  void read_row(const std::string& kind, const std::string& label) {
    if (kind == "tasks" || kind == "low" || kind == "high" || kind == "instance")
      return read_space(kind);
    if (kind == "start") return start(label);
    const auto* const known = std::find(kEventNames.begin(), kEventNames.end(), kind);
    if (known == kEventNames.end() && kind != "end" && kind != "score")
      table_.fail("the event " + quote(table_.cell(kEvent)) + " is unknown");
    const auto open = open_.find(label);
    if (open == open_.end()) table_.fail("the row is not between its lifetime's start and end");
    LoggedLifetime& lifetime = open->second.lifetime;
    if (kind == "end") return close(open, true);
    if (kind == "score") return read(Reading::Kind::score, kReturn, lifetime);
    if (kind == "solved" && !table_.cell(kSuccess).empty() && !table_.yes_or_no(kSuccess)) return;
    if (lifetime.event_count() == kMostEvents)
      table_.fail("a lifetime has more than 4,000,000 rows");
    lifetime.add(read_event(static_cast<EventKind>(known - kEventNames.begin()), open->second),
                 view_);
  }

  // Joined files and parallel workers describe the tasks again, and must agree.
  void read_space(const std::string& kind) {
    LoggedSpace& space = space_;
    bool agrees = true;
    if (kind == "tasks") {
      const int tasks = table_.whole_number(kTask, kMaxTasks);
      agrees = space.dims == 0 && (space.tasks == 0 || space.tasks == tasks);
      if (agrees) space.tasks = tasks;
    } else {
      std::vector<float> values;
      for (int dim = 0; dim < kMaxTaskDims; ++dim) {
        if (!table_.cell(kFirstContext + dim).empty()) values.resize(dim + 1);
      }
      values.resize(std::max<std::size_t>(values.size(), 1));
      const auto dims = static_cast<int>(values.size());
      for (int dim = 0; dim < dims; ++dim) values[dim] = table_.number(kFirstContext + dim);
      if (space.empty()) space.dims = dims;
      const int row = kind == "instance" ? table_.whole_number(kTask, kMaxTasks - 1) : 0;
      if (row > space.tasks) table_.fail("instances must be numbered in order from 0");
      std::vector<float>& known = kind == "low"    ? space.low
                                  : kind == "high" ? space.high
                                                   : space.contexts;
      const bool is_new = static_cast<int>(known.size()) == row * dims;
      agrees = dims == space.dims &&
               (is_new ? !started_ : std::equal(values.begin(), values.end(), &known[row * dims]));
      if (agrees && is_new) known.insert(known.end(), values.begin(), values.end());
      if (agrees && is_new && kind == "instance") ++space.tasks;
    }
    if (!agrees) table_.fail("the tasks are not the same as those described before");
  }

  void settle_space() {
    if (space_.empty()) {
      table_.fail(
          "a lifetime starts before the tasks are described: add a row whose event is 'tasks' and "
          "whose task is their number");
    }
    view_ = space_.view();
    if (const Status status = view_.check(); !status.ok()) table_.fail(describe(status));
    if (logs_.space.empty()) logs_.space = space_;
    if (!(logs_.space == space_)) table_.fail("this lifetime has other tasks than the first one");
    started_ = true;
  }

  void start(const std::string& label) {
    if (const auto earlier = open_.find(label); earlier != open_.end()) {
      if (!earlier->second.before_a_join)
        table_.fail("the lifetime " + quote(label) + " starts again before it has ended");
      close(earlier, false);
    }
    if (!started_) settle_space();
    LoggedLifetime& lifetime = open_[label].lifetime;
    lifetime.label = label;
    lifetime.teacher = table_.cell(kTeacher);
    lifetime.file = table_.name();
    if (!table_.cell(view_.finite() ? kTask : kFirstContext).empty()) lifetime.target = read_task();
  }

  void close(OpenLifetimes::iterator open, bool whole) {
    LoggedLifetime& lifetime = logs_.lifetimes.emplace_back(std::move(open->second.lifetime));
    const std::array<bool, 3> given = open->second.given.value_or(std::array<bool, 3>());
    lifetime.whole = whole;
    lifetime.has_returns = given[0];
    lifetime.has_successes = given[1];
    open_.erase(open);
  }

  Task read_task() {
    if (view_.finite()) return view_.task(table_.whole_number(kTask, view_.tasks - 1));
    Task task;
    for (int dim = 0; dim < view_.dims; ++dim)
      task.context[dim] = table_.number(kFirstContext + dim);
    if (!view_.contains(task)) table_.fail("the task lies outside the box");
    return task;
  }

  void read(Reading::Kind kind, int column, LoggedLifetime& lifetime) {
    if (table_.cell(column).empty()) return;
    lifetime.readings.push_back({kind, table_.number(column), lifetime.episodes()});
  }

  Event read_event(EventKind kind, Open& open) {
    Event event{kind};
    if (kind == EventKind::episode) {
      event.task = read_task();
      table_.read_outcome(event, open.given);
      event.probability = table_.number_or_zero(kProbability);
    } else if (kind == EventKind::validation) {
      event.task = read_task();
      event.value = table_.number(kReturn);
      event.before = table_.number(kReturnBefore);
    } else if (kind == EventKind::update) {
      event.losses = {table_.number_or_zero(kPolicyLoss), table_.number_or_zero(kValueLoss),
                      table_.number_or_zero(kEntropy)};
      read(Reading::Kind::kl, kKl, open.lifetime);
      read(Reading::Kind::clip_fraction, kClipFraction, open.lifetime);
      read(Reading::Kind::explained_variance, kExplainedVariance, open.lifetime);
    } else if (kind == EventKind::trajectory) {
      for (int i = 0; i < static_cast<int>(TrajectoryEncoding().size()); ++i)
        event.task.context[i] = table_.number(kFirstContext + i);
    }
    return event;
  }

  LogTable& table_;
  Logs& logs_;
  LoggedSpace space_;
  TaskSpace view_;
  bool started_ = false;
  OpenLifetimes open_;
};

}  // namespace

void read_events(LogTable& table, Logs& logs) { EventParser(table, logs).parse(); }

}  // namespace rung::host
