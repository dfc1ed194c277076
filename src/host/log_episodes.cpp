// Reads plain tables with an episode a row, such as Stable-Baselines3's monitor.csv.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <tuple>

#include "log_table.hpp"
#include "rung/core/finite.hpp"
#include "rung/host/error.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

// A monitor's first line is #{"t_start": 1718000000.5, "env_id": ...}.
std::optional<double> monitor_start(std::string_view line) {
  const std::size_t key = line.find("t_start");
  if (key == std::string_view::npos) return std::nullopt;
  const std::size_t first = std::min(line.find_first_of("0123456789", key), line.size());
  return parse<double>(line.substr(first, line.find_first_not_of("0123456789.", first) - first));
}

// Python writes an array in one cell as [0.5 2. ] or (0.5, 2.0). Empty if the text is no such list.
std::vector<float> listed_numbers(std::string_view text) {
  if (text.size() < 3 || (text[0] != '[' && text[0] != '(')) return {};
  std::vector<float> numbers;
  for (const std::string& part : split(text.substr(1, text.size() - 2), ", \r\n")) {
    if (part.empty()) continue;
    const std::optional<double> number = parse<double>(part);
    if (!number || !(std::abs(*number) <= kMaxMagnitude)) return {};
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

bool is_index(const std::vector<float>& numbers) {
  return numbers.size() == 1 && numbers[0] >= 0.0F && numbers[0] == std::floor(numbers[0]);
}

// make_vec_env() gives each of a run's environments a file: 0.monitor.csv, 1.monitor.csv...
bool is_worker_file(const std::filesystem::path& file) {
  return file.stem().extension() == ".monitor" && parse<int>(file.stem().stem().string());
}

}  // namespace

void EpisodeTables::read(LogTable& table, Logs& logs) {
  CsvReader& reader = table.reader();
  const bool by_context = !table.has(kTask);
  if (!runs_.empty() && by_context != by_context_)
    table.fail("the tasks are in other columns than in the first log");
  by_context_ = by_context;
  if (logs.dimension_names.empty()) logs.dimension_names = table.context_names();

  std::optional<double> started;
  for (const std::string& comment : reader.comments()) {
    if (!started) started = monitor_start(comment);
  }
  std::map<std::pair<std::string, std::string>, std::size_t> run_of;
  std::size_t rows = 0;
  while (reader.next()) {
    if (const auto joined = monitor_start(reader.fields()[0])) {
      started = joined;
      run_of.clear();
      continue;
    }
    const bool is_short = static_cast<int>(reader.fields().size()) < table.width();
    const bool is_comment = is_short || table.cell(kLifetime).data() != reader.fields()[0].data();
    if (table.take_header() || (table.starts_with_hash() && is_comment)) continue;
    if (reader.unfinished() && is_short) {
      logs.notes.push_back(table.name() + " is cut short: its last row is left out");
      break;
    }
    table.check_width();
    const std::pair<std::string, std::string> key(table.cell(kTeacher), table.cell(kLifetime));
    const auto [entry, is_new] = run_of.emplace(key, runs_.size());
    if (is_new) {
      Run& run = runs_.emplace_back();
      std::tie(run.lifetime.teacher, run.lifetime.label) = key;
      run.lifetime.file = table.name();
      run.started = started;
    }
    read_row(table, runs_[entry->second]);
    ++rows;
  }
  if (run_of.size() > 8 && 2 * run_of.size() > rows) {
    throw Error(table.name() +
                ": nearly every episode has its own lifetime, run or seed: rename that column");
  }
}

void EpisodeTables::read_row(LogTable& table, Run& run) {
  Event episode;
  table.read_outcome(episode, run.given);
  const double time = run.started ? *run.started + table.number_or_zero(kTime) : 0.0;
  run.rows.push_back({time, read_task(table), episode.steps, episode.value, episode.success != 0});
}

int EpisodeTables::read_task(LogTable& table) {
  const int first = by_context_ ? kFirstContext : kTask;
  const int count = by_context_ ? static_cast<int>(table.context_names().size()) : 1;
  std::string text(table.cell(first));
  for (int column = first + 1; column < first + count; ++column)
    text.append(" ").append(table.cell(column));
  if (text.empty()) table.fail("the task is missing");
  const auto [entry, is_new] = task_numbers_.emplace(text, static_cast<int>(tasks_.size()));
  if (!is_new) return entry->second;

  SeenTask seen{text, listed_numbers(text),
                table.name() + ", line " + std::to_string(table.reader().line())};
  if (by_context_ || text.find_first_not_of("0123456789+-.,eE\xE2\x88\x92") == std::string::npos) {
    for (int column = first; column < first + count && text != "e" && text != "E"; ++column)
      seen.numbers.push_back(table.number(column));
  }
  if (seen.numbers.size() > kMaxTaskDims) table.fail("the task has more than 32 dimensions");
  tasks_.push_back(std::move(seen));
  return entry->second;
}

// The monitors of one folder are one lifetime if they ran at the same time.
void EpisodeTables::merge_workers(Logs& logs) {
  const auto folder = [](const Run& run) {
    return std::filesystem::path(run.lifetime.file).parent_path();
  };
  const auto is_worker = [](const Run& run) {
    return run.started && run.lifetime.label.empty() && is_worker_file(run.lifetime.file);
  };
  const auto workers = std::stable_partition(runs_.begin(), runs_.end(), std::not_fn(is_worker));
  std::sort(workers, runs_.end(), [&](const Run& a, const Run& b) {
    return std::pair(folder(a), *a.started) < std::pair(folder(b), *b.started);
  });
  for (auto first = workers, last = workers; first != runs_.end(); first = last) {
    const double ended = first->rows.back().time;
    for (++last; last != runs_.end() && folder(*last) == folder(*first) && *last->started < ended &&
                 last->given == first->given;
         ++last) {
      first->rows.insert(first->rows.end(), last->rows.begin(), last->rows.end());
      last->rows.clear();
    }
    if (last - first == 1) continue;
    std::stable_sort(first->rows.begin(), first->rows.end(),
                     [](const Row& a, const Row& b) { return a.time < b.time; });
    logs.notes.push_back(first->lifetime.file + " and " + std::to_string(last - first - 1) +
                         " more beside it are the environments of one lifetime");
  }
}

// The smallest space that holds every task: numbered, named, or a box.
void EpisodeTables::describe_tasks(Logs& logs) const {
  LoggedSpace& space = logs.space;
  const auto all = [&](auto holds) { return std::all_of(tasks_.begin(), tasks_.end(), holds); };
  if (!by_context_ && all([](const SeenTask& task) { return is_index(task.numbers); })) {
    for (const SeenTask& task : tasks_) {
      const float last = std::min(task.numbers[0], kMaxTasks - 1.0F);
      space.tasks = std::max(space.tasks, static_cast<int>(last) + 1);
    }
  } else if (all([](const SeenTask& task) { return task.numbers.empty(); })) {
    logs.task_names.clear();
    for (const auto& entry : task_numbers_) logs.task_names.push_back(entry.first);
    space.tasks = static_cast<int>(logs.task_names.size());
    logs.notes.push_back("the tasks are numbered from 0 in the order of their names, from " +
                         quote(logs.task_names.front()) + " to " + quote(logs.task_names.back()));
  } else {
    const auto first = std::find_if(tasks_.begin(), tasks_.end(),
                                    [](const SeenTask& task) { return !task.numbers.empty(); });
    space.low = space.high = first->numbers;
    space.dims = static_cast<int>(space.low.size());
    for (const SeenTask& task : tasks_) {
      for (std::size_t dim = 0; dim < std::min(task.numbers.size(), space.low.size()); ++dim) {
        space.low[dim] = std::min(space.low[dim], task.numbers[dim]);
        space.high[dim] = std::max(space.high[dim], task.numbers[dim]);
      }
    }
  }
  check(space.view().check(), tasks_[0].place);
}

Task EpisodeTables::resolve(const SeenTask& seen, const Logs& logs) {
  const TaskSpace space = logs.space.view();
  const auto refuse = [&](const std::string& cause) {
    return Error(seen.place + ": the task " + quote(seen.text) + cause);
  };
  if (space.finite()) {
    const std::vector<std::string>& names = logs.task_names;
    const auto named = std::find(names.begin(), names.end(), seen.text) - names.begin();
    if (named < std::min<std::ptrdiff_t>(space.tasks, static_cast<std::ptrdiff_t>(names.size())))
      return static_cast<int>(named);
    if (is_index(seen.numbers) && seen.numbers[0] < static_cast<float>(space.tasks))
      return static_cast<int>(seen.numbers[0]);
    throw refuse(" is not one of the " + std::to_string(space.tasks) + " tasks");
  }
  if (static_cast<int>(seen.numbers.size()) != space.dims)
    throw refuse(space.dims == 1 ? " is not a number"
                                 : " is not " + std::to_string(space.dims) + " numbers");
  if (!space.contains(Task::at(seen.numbers))) throw refuse(" lies outside the box");
  return Task::at(seen.numbers);
}

void EpisodeTables::finish(Logs& logs, const std::optional<Task>& target) {
  if (runs_.empty()) return;
  merge_workers(logs);
  if (logs.space.empty()) describe_tasks(logs);
  const TaskSpace space = logs.space.view();
  if (by_context_ && space.finite())
    throw Error(tasks_[0].place +
                ": these tasks are numbered, so the log needs a column named task");
  std::vector<Task> tasks;
  tasks.reserve(tasks_.size());
  for (const SeenTask& seen : tasks_) tasks.push_back(resolve(seen, logs));
  for (Run& run : runs_) {
    if (run.rows.empty()) continue;
    LoggedLifetime& lifetime = logs.lifetimes.emplace_back(std::move(run.lifetime));
    lifetime.target = target;
    lifetime.has_returns = (*run.given)[0];
    lifetime.has_successes = (*run.given)[1];
    for (const Row& row : run.rows) {
      Event episode{EventKind::episode, row.success ? 1 : 0, row.steps};
      episode.value = row.total_return;
      episode.task = tasks[row.task];
      lifetime.add(episode, space);
    }
  }
}

}  // namespace rung::host
