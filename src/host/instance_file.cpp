#include "rung/host/instance_file.hpp"

#include <algorithm>
#include <numeric>

#include "rung/host/csv.hpp"
#include "rung/host/error.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

using Row = std::vector<std::string>;

// Even a mistyped one: a bad first instance must not pass for a header.
bool looks_like_number(const std::string& field) {
  const std::size_t digit = field.find_first_not_of("+-.,\xE2\x88\x92");
  return parse<double>(field) ||
         (digit != std::string::npos && field[digit] >= '0' && field[digit] <= '9');
}

// What stands where a number should have been, such as n/a, #DIV/0!, "about 2.5" or wide digits.
bool looks_like_bad_value(const std::string& field) {
  const std::string name = canonical(field);
  const std::string last_word = split(field, " ~<>=").back();
  return name == "n/a" || name == "na" || name == "null" || name == "none" || name == "?" ||
         name == "_" || (name[0] == '#' && name.find_first_of("!?/") != std::string::npos) ||
         field.rfind("\xEF\xBC", 0) == 0 ||
         (looks_like_number(last_word) && last_word.find_first_of(".,") != std::string::npos);
}

bool is_summary(const std::string& field) {
  const std::string name = canonical(field);
  return name == "total" || name == "sum" || name == "mean" || name == "average";
}

// pandas numbers the columns that have no names.
bool is_numbered_header(const Row& row, int first, int dims) {
  bool numbered = static_cast<int>(row.size()) == first + dims && (first == 0 || row[0].empty());
  for (int dim = 0; dim < dims && numbered; ++dim)
    numbered = row[first + dim] == std::to_string(dim);
  return numbered;
}

bool is_label(const std::string& column) {
  const std::string name = canonical(column);
  return name.empty() || name == "id" || name == "index" || name == "#" ||
         name.rfind("unnamed:", 0) == 0;
}

struct Columns {
  std::vector<int> of_dim;
  int count = 0;
};

Columns find_columns(const Row& header, int dims, const std::vector<std::string>& names,
                     const CsvReader& reader) {
  const auto labels =
      static_cast<int>(std::find_if_not(header.begin(), header.end(), is_label) - header.begin());
  Columns by_place{std::vector<int>(dims), labels + dims};
  std::iota(by_place.of_dim.begin(), by_place.of_dim.end(), labels);

  Columns by_name{{}, static_cast<int>(header.size())};
  std::string misplaced;
  for (int dim = 0; dim < static_cast<int>(names.size()); ++dim) {
    const auto named = [&](const std::string& column) { return canonical(column) == names[dim]; };
    if (std::count_if(header.begin(), header.end(), named) > 1)
      reader.fail("the header names " + names[dim] + " twice");
    const auto column =
        static_cast<int>(std::find_if(header.begin(), header.end(), named) - header.begin());
    if (column == by_name.count) continue;
    by_name.of_dim.push_back(column);
    if (column != by_place.of_dim[dim]) misplaced = names[dim];
  }
  if (static_cast<int>(by_name.of_dim.size()) == dims) return by_name;
  if (!misplaced.empty()) {
    reader.fail("the header has " + misplaced + " out of its place, but does not name all of " +
                join(names, ", "));
  }
  return by_place;
}

}  // namespace

std::vector<float> parse_instances(const std::string& name, std::string_view text,
                                   const TaskSpace& box, const std::vector<std::string>& names) {
  CsvReader reader(name, text);
  const Row& row = reader.fields();
  Row header;
  int header_line = 0;
  while (true) {
    if (!reader.next()) throw Error(name + " holds no instances");
    if (std::any_of(row.begin(), row.end(), looks_like_number) &&
        !is_numbered_header(row, 1, box.dims))
      break;
    header = row;
    header_line = reader.line();
  }
  if (header.empty() && box.dims > 1 && is_numbered_header(row, 0, box.dims)) {
    reader.fail(
        "this could be an instance or the columns' numbers: put a header with names above the "
        "instances");
  }

  if (const auto bad = std::find_if(header.begin(), header.end(), looks_like_bad_value);
      bad != header.end()) {
    throw Error(name + ", line " + std::to_string(header_line) + ": " + quote(*bad) +
                " is neither a number nor a column's name");
  }

  const Columns columns = find_columns(header, box.dims, names, reader);
  std::vector<float> contexts;
  do {
    if (row == header) continue;  // Files were joined.
    if (contexts.size() == static_cast<std::size_t>(kMaxTasks) * box.dims)
      reader.fail("there are more than 1,000,000 instances");
    if (is_summary(row[0]))
      reader.fail("this row sums up the others, and is not an instance: remove it");
    if (static_cast<int>(row.size()) > columns.count) {
      reader.fail("there are " + std::to_string(row.size()) + " values where " +
                  std::to_string(columns.count) +
                  " are expected; a leading ID column needs that name in a header, and decimal "
                  "commas need semicolons or quotes");
    }
    for (int dim = 0; dim < box.dims; ++dim) {
      const std::string what = names.empty() ? "value " + std::to_string(dim + 1) : names[dim];
      const float value = reader.number(columns.of_dim[dim], what);
      if (value < box.low[dim] || value > box.high[dim]) {
        reader.fail(what + " is " + shortest(value) + ", outside " + shortest(box.low[dim]) +
                    " to " + shortest(box.high[dim]));
      }
      contexts.push_back(value);
    }
  } while (reader.next());
  return contexts;
}

std::vector<float> read_instances(const std::string& path, const TaskSpace& box,
                                  const std::vector<std::string>& names) {
  return parse_instances(path, read_file(path, kMostInstanceMegabytes), box, names);
}

}  // namespace rung::host
