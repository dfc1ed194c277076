#include "rung/lab/table.hpp"

#include <algorithm>

#include "rung/host/csv.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"

namespace rung::lab {
namespace {

// On one line, and without control characters that a terminal would obey.
std::string plain(std::string_view text) {
  std::string out = valid_utf8(text);
  std::replace_if(
      out.begin(), out.end(), [](unsigned char letter) { return letter < ' ' || letter == 0x7F; },
      ' ');
  return out;
}

std::size_t characters(const std::string& text) {
  return std::count_if(text.begin(), text.end(),
                       [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
}

template <class Show>
std::string line(Table::Row row, Show show, const char* start, const char* between,
                 const char* end) {
  for (std::string& cell : row) cell = show(cell);
  return start + host::join(row, between) + end;
}

std::string markdown_cell(const std::string& cell) {
  std::string out;
  for (const char letter : plain(cell)) {
    if (letter == '|' || letter == '<' || letter == '\\') out += '\\';
    out += letter;
  }
  return out;
}

std::string csv_cell(const std::string& cell) {
  return cell.empty() || host::parse<double>(cell) ? cell : host::csv_text(cell);
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string out;
  for (const char letter : plain(text)) {
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      out += "&#" + std::to_string(letter) + ";";
    } else {
      out += letter;
    }
  }
  return out;
}

std::string Table::text() const {
  std::vector<Row> all = rows;
  if (!columns.empty()) all.insert(all.begin(), columns);
  std::vector<std::size_t> widths;
  for (Row& row : all) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = plain(row[column]);
      widths[column] = std::max(widths[column], characters(row[column]));
    }
  }
  std::string out;
  for (Row& row : all) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      row[column].append(widths[column] - characters(row[column]), ' ');
    out += host::join(row, "  ") + "\n";
  }
  return out;
}

std::string Table::markdown() const {
  const auto show = [](const Row& row) { return line(row, markdown_cell, "| ", " | ", " |\n"); };
  std::string out = show(columns) + show(Row(columns.size(), "---"));
  for (const Row& row : rows) out += show(row);
  return out;
}

std::string Table::html() const {
  std::string out =
      "<table>\n" + line(columns, escape_markup, "<tr><th>", "</th><th>", "</th></tr>\n");
  for (const Row& row : rows)
    out += line(row, escape_markup, "<tr><td>", "</td><td>", "</td></tr>\n");
  return out + "</table>\n";
}

std::string Table::csv() const {
  const auto name = [](const std::string& column) {
    const bool bare = column.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
    return bare ? column : host::csv_text(column);
  };
  std::string out = line(columns, name, "", ",", "\n");
  for (const Row& row : rows) out += line(row, csv_cell, "", ",", "\n");
  return out;
}

}  // namespace rung::lab
