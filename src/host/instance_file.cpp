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

// Such as "width" or "gatewidthcm" for "gatewidth".
bool resembles(const std::string& a, const std::string& b) {
  if (std::min(a.size(), b.size()) < 4) return a == b;
  return a.find(b) != std::string::npos || b.find(a) != std::string::npos;
}

// The last comment that names a dimension, and has a name for each column.
Row commented_header(const CsvReader& reader, const std::vector<std::string>& names) {
  Row header;
  for (const std::string& comment : reader.comments()) {
    const Row row = comment_fields(comment);
    const auto named = [](const std::string& column, const std::string& name) {
      return resembles(column_key(column), column_key(name));
    };
    if (row.size() == reader.fields().size() &&
        std::find_first_of(row.begin(), row.end(), names.begin(), names.end(), named) !=
            row.end()) {
      header = row;
    }
  }
  return header;
}

// A value that rounding has put just outside the bounds is taken as the bound.
float within_bounds(float value, const TaskSpace& box, int dim, const std::string& what,
                    const CsvReader& reader) {
  if (box.low.empty()) return value;
  const float low = box.low[dim];
  const float high = box.high[dim];
  const float slack = 1e-4F * (high - low);
  if (value < low - slack || value > high + slack) {
    reader.fail(what + " is " + shortest(value) + ", outside " + shortest(low) + " to " +
                shortest(high));
  }
  return std::clamp(value, low, high);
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
  for (int dim = 0; dim < std::min(dims, static_cast<int>(names.size())); ++dim) {
    const std::string key = column_key(names[dim]);
    const auto named = [&](const std::string& column) { return column_key(column) == key; };
    if (std::count_if(header.begin(), header.end(), named) > 1)
      reader.fail("the header names " + names[dim] + " twice");
    const auto column =
        static_cast<int>(std::find_if(header.begin(), header.end(), named) - header.begin());
    if (column < by_name.count) by_name.of_dim.push_back(column);
    const auto like = [&](const std::string& other) { return resembles(column_key(other), key); };
    const int place = by_place.of_dim[dim];
    const bool in_place =
        column < by_name.count ? column == place : place < by_name.count && like(header[place]);
    if (!in_place && std::any_of(header.begin(), header.end(), like)) misplaced = names[dim];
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
  if (header.empty()) header = commented_header(reader, names);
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
      const std::string what =
          dim < static_cast<int>(names.size()) ? names[dim] : "value " + std::to_string(dim + 1);
      const float value = reader.number(columns.of_dim[dim], what);
      contexts.push_back(within_bounds(value, box, dim, what, reader));
    }
  } while (reader.next());
  return contexts;
}

std::vector<float> read_instances(const std::string& path, const TaskSpace& box,
                                  const std::vector<std::string>& names) {
  return parse_instances(path, read_file(path, kMostInstanceMegabytes), box, names);
}

}  // namespace rung::host
