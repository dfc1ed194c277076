#include <algorithm>
#include <tuple>

#include "log_columns.hpp"
#include "rung/host/csv.hpp"
#include "rung/host/error.hpp"
#include "rung/host/log_file.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

constexpr std::size_t kMostEvents = 4000000;

class LogParser {
 public:
  LogParser(const std::string& name, std::string_view text, const LifetimeUser& use)
      : name_(name), reader_(name, text), use_(use) {}

  LogSummary parse() {
    find_header();
    while (reader_.next()) {
      if (reader_.fields() == header_) {
        // Another file was joined on, perhaps after one that was cut short.
        summary_.cut_short |= std::exchange(open_, false);
        space_ = {};
        continue;
      }
      const std::string kind = canonical(field(kEvent));
      if (reader_.unfinished() && kind != "end") {
        summary_.cut_short = true;
        break;
      }
      read_row(kind);
    }
    summary_.cut_short |= open_;
    return summary_;
  }

 private:
  void find_header() {
    while (column_[kEvent] < 0) {
      if (!reader_.next()) throw Error(name_ + " has no header with a column named event");
      header_ = reader_.fields();
      for (int column = 0; column < static_cast<int>(column_.size()); ++column) {
        const auto named = [&](const std::string& text) {
          return canonical(text) == column_name(column);
        };
        if (std::count_if(header_.begin(), header_.end(), named) > 1)
          reader_.fail("the header names " + column_name(column) + " twice");
        const auto found = std::find_if(header_.begin(), header_.end(), named);
        column_[column] = found == header_.end() ? -1 : static_cast<int>(found - header_.begin());
      }
    }
  }

  std::string_view field(int column) const { return reader_.field(column_[column]); }
  float number(int column) { return reader_.number(column_[column], column_name(column)); }
  float optional_number(int column) { return field(column).empty() ? 0.0F : number(column); }
  int whole_number(int column, int most) {
    const std::uint64_t value = reader_.whole_number(column_[column], column_name(column));
    if (value > static_cast<std::uint64_t>(most)) {
      reader_.fail(column_name(column) + " is " + std::to_string(value) + ", above " +
                   std::to_string(most));
    }
    return static_cast<int>(value);
  }

  void read_row(const std::string& kind) {
    if (reader_.fields().size() > header_.size())
      reader_.fail("the row has more values than the header has names");
    if (kind == "tasks" || kind == "low" || kind == "high" || kind == "instance")
      return read_space(kind);
    if (kind == "start") return start();
    const auto* const known = std::find(kEventNames.begin(), kEventNames.end(), kind);
    if (known == kEventNames.end() && kind != "end")
      reader_.fail("the event " + quote(field(kEvent)) + " is unknown");
    if (!open_ || field(kLifetime) != lifetime_)
      reader_.fail("the row is not between its lifetime's start and end");
    if (kind == "end") return finish();
    if (events_.size() == kMostEvents) reader_.fail("a lifetime has more than 4,000,000 rows");
    events_.push_back(read_event(static_cast<EventKind>(known - kEventNames.begin())));
  }

  void read_space(const std::string& kind) {
    if (open_) reader_.fail("the tasks are described inside a lifetime");
    if (kind == "tasks") {
      space_.tasks = whole_number(kTask, kMaxTasks);
      return;
    }
    if (space_.dims == 0) {
      while (space_.dims < kMaxTaskDims && !field(kFirstContext + space_.dims).empty())
        ++space_.dims;
    }
    if (kind == "instance" && whole_number(kTask, kMaxTasks - 1) != space_.tasks++) {
      reader_.fail("instances must be numbered in order from 0");
    }
    std::vector<float>& values = kind == "low"    ? space_.low
                                 : kind == "high" ? space_.high
                                                  : space_.contexts;
    for (int dim = 0; dim < space_.dims; ++dim) values.push_back(number(kFirstContext + dim));
  }

  void start() {
    if (open_) reader_.fail("a lifetime starts before the last one has ended");
    if (space_.tasks == 0 && space_.dims == 0) {
      reader_.fail(
          "a lifetime starts before the tasks are described: add a row whose event is 'tasks' and "
          "whose task is their number");
    }
    if (const Status status = space_.view().check(); !status.ok()) reader_.fail(describe(status));
    lifetime_ = field(kLifetime);
    target_.reset();
    if (!field(space_.tasks > 0 ? kTask : kFirstContext).empty()) target_ = read_task();
    events_.clear();
    open_ = true;
  }

  Task read_task() {
    const TaskSpace space = space_.view();
    if (space.finite()) return space.task(whole_number(kTask, space.tasks - 1));
    Task task;
    for (int dim = 0; dim < space.dims; ++dim) task.context[dim] = number(kFirstContext + dim);
    if (!space.contains(task)) reader_.fail("the task lies outside the box");
    return task;
  }

  bool read_success() {
    const std::string text = canonical(field(kSuccess));
    if (text == "true" || text == "yes") return true;
    return text != "false" && text != "no" && whole_number(kSuccess, 1) == 1;
  }

  Event read_event(EventKind kind) {
    Event event{kind};
    if (kind == EventKind::episode) {
      event.task = read_task();
      event.success = read_success() ? 1 : 0;
      event.value = optional_number(kReturn);
      event.probability = optional_number(kProbability);
      event.steps = field(kSteps).empty() ? 0 : whole_number(kSteps, 0x7FFFFFFF);
    } else if (kind == EventKind::validation) {
      event.task = read_task();
      event.value = number(kReturn);
      event.before = number(kReturnBefore);
    } else if (kind == EventKind::update) {
      event.losses = {optional_number(kPolicyLoss), optional_number(kValueLoss),
                      optional_number(kEntropy)};
    } else if (kind == EventKind::trajectory) {
      for (int i = 0; i < static_cast<int>(TrajectoryEncoding().size()); ++i)
        event.task.context[i] = number(kFirstContext + i);
    }
    return event;
  }

  void finish() {
    open_ = false;
    ++summary_.lifetimes;
    try {
      use_(space_,
           {host::parse<std::uint64_t>(split(lifetime_, ".")[0]).value_or(0), target_, events_});
    } catch (const Error& error) {
      reader_.fail(error.what());
    }
  }

  const std::string& name_;
  CsvReader reader_;
  const LifetimeUser& use_;
  std::vector<std::string> header_;
  std::vector<int> column_ = std::vector<int>(kFirstContext + kMaxTaskDims, -1);
  LoggedSpace space_;
  bool open_ = false;
  std::string lifetime_;
  std::optional<Task> target_;
  std::vector<Event> events_;
  LogSummary summary_;
};

}  // namespace

TaskSpace LoggedSpace::view() const {
  if (dims == 0) return TaskSpace::discrete(tasks);
  return tasks > 0 ? TaskSpace::instances(contexts, dims) : TaskSpace::box(low, high);
}

bool LoggedSpace::operator==(const LoggedSpace& other) const {
  return std::tie(tasks, dims, low, high, contexts) ==
         std::tie(other.tasks, other.dims, other.low, other.high, other.contexts);
}

LogSummary parse_log(const std::string& name, std::string_view text, const LifetimeUser& use) {
  return LogParser(name, text, use).parse();
}

}  // namespace rung::host
