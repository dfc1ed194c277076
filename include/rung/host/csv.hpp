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
  // The comments so far, without their #.
  const std::vector<std::string>& comments() const { return comments_; }
  // From now on next() also stops at a comment, which has no fields.
  void stop_at_comments() { comment_rule_ = CommentRule::stop; }
  bool in_comment() const { return in_comment_; }
  // From now on a comment needs a space after its #, so that a row can start with a label like #2.
  void read_hashed_rows() { comment_rule_ = CommentRule::needs_space; }
  int line() const { return line_; }
  // Whether the row ends the file without a line ending, as one that was cut short does.
  bool unfinished() const { return unfinished_; }

  // These name the column as `what` when they refuse a field.
  float number(int column, std::string_view what);
  std::uint64_t whole_number(int column, std::string_view what);
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  enum class CommentRule : std::uint8_t { skip, stop, needs_space };

  void read_row();
  void read_quoted(std::string& out);
  double real(int column, std::string_view what);

  std::string name_;
  std::string_view rest_;
  char separator_ = ',';
  char decimal_mark_ = 0;         // Until a number has shown it.
  bool mark_is_certain_ = false;  // A number has shown it that could not be in thousands.
  std::vector<std::string> fields_;
  std::vector<std::string> comments_;
  CommentRule comment_rule_ = CommentRule::skip;
  bool in_comment_ = false;
  int line_ = 0;
  int next_line_ = 1;
  bool unfinished_ = false;
};

// A column's name as it is compared: in lower case, without a unit in brackets, and with nothing
// between its words. "Gate width (m)" and "gate_width" are the same.
std::string column_key(std::string_view name);
// A comment as the header that it may be, as numpy.savetxt writes one.
std::vector<std::string> comment_fields(std::string_view comment);

// A field that a spreadsheet shows as the text that it is, never as a formula.
std::string csv_text(std::string_view text);

}  // namespace rung::host
