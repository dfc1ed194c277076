#include "log_table.hpp"

#include <algorithm>

#include "rung/host/error.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

// Other trainers' names for a column of a table of episodes, the likeliest first.
std::vector<std::string> other_names(int column) {
  switch (column) {
    case kLifetime:
      return {"run", "runid", "seed"};
    case kTask:
      return {"taskid", "taskindex", "taskname", "level", "context"};
    case kReturn:
      return {"r",           "episodereturn", "episodicreturn", "totalreturn", "episodereward",
              "totalreward", "reward"};
    case kSuccess:
      return {"issuccess", "succeeded", "solved"};
    case kSteps:
      return {"l", "episodelength", "episodiclength", "episodesteps", "length"};
    default:
      return {};
  }
}

int place_of(const std::string& key, const std::vector<std::string>& keys) {
  const auto found = std::find(keys.begin(), keys.end(), key);
  return found == keys.end() ? -1 : static_cast<int>(found - keys.begin());
}

std::vector<std::string> keys_of(std::vector<std::string> names) {
  for (std::string& name : names) name = column_key(name);
  return names;
}

bool has_all(const std::vector<std::string>& names, const std::vector<std::string>& keys) {
  return !names.empty() && std::all_of(names.begin(), names.end(), [&](const std::string& name) {
    return place_of(column_key(name), keys) >= 0;
  });
}

}  // namespace

LogTable::LogTable(const std::string& name, std::string_view text, const LogOptions& options)
    : name_(name), options_(options), reader_(name, text) {
  reader_.stop_at_comments();
  while (reader_.next()) {
    if (!adopt(reader_.in_comment() ? comment_fields(reader_.comments().back()) : reader_.fields()))
      continue;
    reader_.read_hashed_rows();
    return;
  }
  if (header_.empty())
    throw Error(name + " has no header with a column named event, return or success");
  if (!options.task_columns.empty())
    throw Error(name + " lacks one of the task's columns, " + join(options.task_columns, ", "));
  throw Error(name +
              ": no column holds the task: name it task, or its values context_1 and on, or give "
              "--task-columns");
}

bool LogTable::adopt(const std::vector<std::string>& row) {
  const std::vector<std::string> keys = keys_of(row);
  const bool by_event = place_of("event", keys) >= 0;
  std::vector<int> place(kFirstContext + kMaxTaskDims, -1);
  for (int column = 0; column < kFirstContext; ++column) {
    place[column] = place_of(column_key(column_name(column)), keys);
    for (const std::string& other : by_event ? std::vector<std::string>() : other_names(column)) {
      // A pole's length may be the task.
      const bool is_task = place_of(other, keys_of(options_.task_columns)) >= 0 ||
                           place_of(other, keys_of(options_.dimension_names)) >= 0;
      if (place[column] < 0 && !is_task) place[column] = place_of(other, keys);
    }
  }
  const auto is_number = [](const std::string& text) { return parse<double>(text).has_value(); };
  if (std::any_of(row.begin(), row.end(), is_number) ||
      !(by_event || place[kReturn] >= 0 || place[kSuccess] >= 0))
    return false;
  header_ = row;
  place_ = place;
  find_contexts(keys, by_event);
  // Then it may be a title, with the header still to come.
  if (!has(kTask) && context_names_.empty()) return false;
  for (const int used : place_) {
    if (used >= 0 && std::count(keys.begin(), keys.end(), keys[used]) > 1)
      fail("the header names " + canonical(row[used]) + " twice");
  }
  return true;
}

void LogTable::find_contexts(const std::vector<std::string>& keys, bool by_event) {
  std::vector<std::string> names;
  if (!by_event && !options_.task_columns.empty()) {
    if (has_all(options_.task_columns, keys)) names = options_.task_columns;
    place_[kTask] = names.size() == 1 ? place_of(column_key(names[0]), keys) : -1;
  } else if (!by_event && has_all(options_.dimension_names, keys)) {
    names = options_.dimension_names;
  } else {
    const auto numbered = std::count_if(keys.begin(), keys.end(), [](const std::string& key) {
      return key.rfind("context", 0) == 0 && parse<int>(key.substr(7));
    });
    const int first = place_of("context0", keys) >= 0 ? 0 : 1;
    for (int dim = 0; dim < numbered; ++dim)
      names.push_back("context_" + std::to_string(first + dim));
    if (numbered > 0 && !has_all(names, keys))
      fail("the context columns are not numbered one after another");
  }
  if (names.size() > kMaxTaskDims)
    fail("a task has " + std::to_string(names.size()) + " dimensions, above the limit of 32");
  for (std::size_t dim = 0; dim < names.size(); ++dim)
    place_[kFirstContext + dim] = place_of(column_key(names[dim]), keys);
  context_names_ = names;
}

bool LogTable::take_header() {
  const std::vector<std::string>& row = reader_.fields();
  // The cell under this column's name is a name again only in another header.
  const std::string_view telling = reader_.field(place_[has(kEvent)    ? kEvent
                                                        : has(kReturn) ? kReturn
                                                                       : kSuccess]);
  if (row.size() != header_.size() || parse<double>(telling) || telling == kEventNames[0])
    return false;
  const std::vector<std::string> keys = keys_of(row);
  const std::vector<std::string> known = keys_of(header_);
  return std::is_permutation(keys.begin(), keys.end(), known.begin()) && adopt(row);
}

void LogTable::check_width() const {
  if (reader_.fields().size() > header_.size())
    fail("the row has more values than the header has names");
}

std::string_view LogTable::cell(int column) const {
  const std::string_view text = reader_.field(place_[column]);
  for (const char* missing : {"NA", "N/A", "#N/A", "nan", "NaN", "<NA>", "None", "null", "NULL"}) {
    if (text == missing) return {};
  }
  return text;
}

float LogTable::number(int column) {
  const int dim = column - kFirstContext;
  const bool named = dim >= 0 && dim < static_cast<int>(context_names_.size());
  return reader_.number(place_[column], named ? context_names_[dim] : column_name(column));
}

int LogTable::whole_number(int column, int most) {
  const std::uint64_t value = reader_.whole_number(place_[column], column_name(column));
  if (value > static_cast<std::uint64_t>(most))
    fail(column_name(column) + " is " + std::to_string(value) + ", above " + std::to_string(most));
  return static_cast<int>(value);
}

bool LogTable::yes_or_no(int column) {
  const std::string text = canonical(cell(column));
  if (text == "true" || text == "yes") return true;
  return text != "false" && text != "no" && whole_number(column, 1) == 1;
}

void LogTable::read_outcome(Event& episode, std::optional<std::array<bool, 3>>& given) {
  constexpr std::array<int, 3> kParts{kReturn, kSuccess, kSteps};
  std::array<bool, 3> here{};
  for (std::size_t part = 0; part < kParts.size(); ++part) {
    here[part] = !cell(kParts[part]).empty();
    if (!given || (*given)[part] == here[part]) continue;
    fail(column_name(kParts[part]) +
         (here[part] ? " is given here, but not in the lifetime's first episode"
                     : " is missing, although earlier episodes have it"));
  }
  if (!here[0] && !here[1]) fail(has(kSuccess) ? "success is missing" : "return is missing");
  given = here;
  episode.value = number_or_zero(kReturn);
  episode.success = here[1] && yes_or_no(kSuccess) ? 1 : 0;
  episode.steps = here[2] ? whole_number(kSteps, 0x7FFFFFFF) : 0;
}

}  // namespace rung::host
