// The one CSV reader. It takes UTF-8 files as spreadsheets, Windows and pandas write them: a
// byte-order mark, any line ending, commas, semicolons, tabs, bars or spaces between fields,
// quotes, padding, blank rows, # comments, and decimal commas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rung::host {

class CsvReader {
 public:
  static constexpr int kMostColumns = 1024;

  // `name` is for messages. The text must outlive the reader.
  CsvReader(std::string name, std::string_view text);

  // Moves to the next row that is not blank. False at the end.
  bool next();
  // Trimmed, and without the empty ones at the end.
  const std::vector<std::string>& fields() const { return fields_; }
  // Empty if the row has no such column.
  std::string_view field(int column) const;
  int line() const { return line_; }
  // Whether the row ends the file without a line ending, as one that was cut short does.
  bool unfinished() const { return unfinished_; }

  // These name the column as `what` when they refuse a field.
  float number(int column, std::string_view what);
  std::uint64_t whole_number(int column, std::string_view what);
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  void read_row();
  void read_quoted(std::string& out);
  double real(int column, std::string_view what);

  std::string name_;
  std::string_view rest_;
  char separator_ = ',';
  char decimal_mark_ = 0;  // Until a number has shown it.
  std::vector<std::string> fields_;
  int line_ = 0;
  int next_line_ = 1;
  bool unfinished_ = false;
};

// A field that a spreadsheet shows as the text that it is, never as a formula.
std::string csv_text(std::string_view text);

}  // namespace rung::host
