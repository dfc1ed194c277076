#include "rung/host/csv.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rung/core/finite.hpp"
#include "rung/host/error.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

constexpr std::string_view kLineEnds = "\r\n";

// The separator that most of the first rows have. Commas come late, as they may be decimal marks.
char find_separator(std::string_view text) {
  std::vector<std::string> rows;
  for (const std::string& line : split(text.substr(0, 16384), kLineEnds)) {
    const std::string_view row = trim(line);
    if (row.size() == 5 && row.substr(0, 4) == "sep=") return row[4];
    if (row.empty() || row[0] == '#') continue;
    std::string outside;
    bool in_quotes = false;
    for (const char letter : row) {
      in_quotes ^= letter == '"';
      if (!in_quotes) outside += letter;
    }
    // Titles and headers say little about it.
    if (row.find_first_of("0123456789") != std::string::npos) rows.push_back(outside);
  }
  for (const char candidate : {'\t', ';', '|', ',', ' '}) {
    const auto having = std::count_if(rows.begin(), rows.end(), [&](const std::string& row) {
      return row.find(candidate) != std::string::npos;
    });
    if (2 * static_cast<std::size_t>(having) > rows.size()) return candidate;
  }
  return ',';
}

}  // namespace

CsvReader::CsvReader(std::string name, std::string_view text)
    : name_(std::move(name)), rest_(text) {
  if (text.substr(0, 4096).find('\0') != std::string_view::npos) {
    throw Error(name_ + " is not UTF-8 text: save it as \"CSV UTF-8\"");
  }
  if (rest_.substr(0, 3) == "\xEF\xBB\xBF") rest_.remove_prefix(3);
  separator_ = find_separator(rest_);
}

bool CsvReader::next() {
  while (!rest_.empty()) {
    read_row();
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
    if (!fields_.empty() || (in_comment_ && comment_rule_ == CommentRule::stop)) return true;
  }
  return false;
}

std::string_view CsvReader::field(int column) const {
  return column >= 0 && column < static_cast<int>(fields_.size())
             ? std::string_view(fields_[column])
             : "";
}

void CsvReader::read_row() {
  fields_.clear();
  line_ = next_line_++;
  // Not a spreadsheet's #DIV/0! or #N/A, nor a column named #.
  const char second = rest_.size() > 1 ? rest_[1] : ' ';
  const bool comment =
      rest_[0] == '#' &&
      (second == ' ' || (comment_rule_ != CommentRule::needs_space && second != separator_ &&
                         !(second >= 'A' && second <= 'Z')));
  const auto ends_field = [&](char letter) {
    return (letter == separator_ && !comment) || letter == '\n' || letter == '\r';
  };
  char stop = separator_;
  for (; stop == separator_; rest_.remove_prefix(rest_.empty() ? 0 : 1)) {
    if (fields_.size() == kMostColumns)
      fail("it has more than " + std::to_string(kMostColumns) + " columns");
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    std::string& text = fields_.emplace_back();
    if (!rest_.empty() && rest_[0] == '"') read_quoted(text);
    const std::size_t length = std::find_if(rest_.begin(), rest_.end(), ends_field) - rest_.begin();
    text += rest_.substr(0, length);
    if (!text.empty()) text = std::string(trim(text));
    rest_.remove_prefix(length);
    unfinished_ = rest_.empty();
    stop = unfinished_ ? '\n' : rest_[0];
    if (stop == '\r' && rest_.substr(0, 2) == kLineEnds) rest_.remove_prefix(1);
  }
  in_comment_ = comment;
  if (!comment) return;
  comments_.push_back(fields_[0].substr(1));
  fields_.clear();
}

void CsvReader::read_quoted(std::string& out) {
  // A doubled quote reads as two quoted pieces with a quote between.
  for (bool first = true; !rest_.empty() && rest_[0] == '"'; first = false) {
    const std::size_t close = rest_.find('"', 1);
    if (close == std::string_view::npos) fail("a quote is never closed");
    out += rest_.substr(first ? 1 : 0, first ? close - 1 : close);
    rest_.remove_prefix(close + 1);
  }
  next_line_ += static_cast<int>(std::count(out.begin(), out.end(), '\n'));
}

double CsvReader::real(int column, std::string_view what) {
  std::string text(field(column));
  const auto refuse = [&](const std::string& cause) {
    fail(std::string(what) + " is " + quote(field(column)) + ", " + cause);
  };
  if (text.empty()) fail(std::string(what) + " is missing");
  if (text.rfind("\xE2\x88\x92", 0) == 0) text.replace(0, 3, "-");  // A typeset minus.
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.erase(0, 1);

  if (const std::size_t mark = text.find_first_of(".,"); mark != std::string::npos) {
    const std::size_t first_digit = text[0] == '-' ? 1 : 0;
    const bool like_thousands =
        text.size() - mark == 4 && mark > first_digit && text[first_digit] != '0';
    if (text[mark] == ',' && decimal_mark_ == 0 && separator_ != ';' && like_thousands) {
      refuse("whose comma could mark decimals or thousands: write it with a decimal point");
    }
    if (decimal_mark_ != 0 && decimal_mark_ != text[mark]) {
      refuse(std::string("but earlier numbers mark decimals with '") + decimal_mark_ + "'");
    }
    mark_is_certain_ = mark_is_certain_ || !like_thousands;
    decimal_mark_ = std::exchange(text[mark], '.');
  }
  const std::optional<double> value = parse<double>(text);
  if (!value) refuse("which is not a number");
  return *value;
}

float CsvReader::number(int column, std::string_view what) {
  const double value = real(column, what);
  if (!(std::abs(value) <= kMaxMagnitude))
    fail(std::string(what) + " is " + quote(field(column)) + ", which is NaN, infinite or huge");
  return static_cast<float>(value);
}

std::uint64_t CsvReader::whole_number(int column, std::string_view what) {
  if (const auto exact = parse<std::uint64_t>(field(column))) return *exact;
  // pandas writes a column of whole numbers that has gaps as 3.0.
  const double value = real(column, what);
  const std::size_t mark = field(column).find_first_of(".,");
  // Where commas or spaces separate fields, a point marks decimals.
  const bool point_is_decimal = decimal_mark_ == '.' && (separator_ == ',' || separator_ == ' ');
  const bool like_thousands = mark != std::string_view::npos && field(column).size() - mark == 4 &&
                              !point_is_decimal && !mark_is_certain_;
  if (!(value >= 0.0 && value < 0x1p63 && value == std::floor(value)) ||
      (like_thousands && value > 0.0)) {
    fail(std::string(what) + " is " + quote(field(column)) +
         ", which is not a plain whole number from 0");
  }
  return static_cast<std::uint64_t>(value);
}

void CsvReader::fail(const std::string& cause) const {
  throw Error(name_ + ", line " + std::to_string(line_) + ": " + cause);
}

std::string column_key(std::string_view name) {
  const std::size_t unit = name.find_first_of("([", 1);
  std::string key = canonical(name.substr(0, unit));
  key.erase(std::remove_if(key.begin(), key.end(),
                           [](char letter) {
                             return std::string_view("_.#\"'\t").find(letter) !=
                                    std::string_view::npos;
                           }),
            key.end());
  return key;
}

std::vector<std::string> comment_fields(std::string_view comment) {
  // Such as "columns: a, b".
  if (const std::size_t colon = comment.find(':'); colon != std::string_view::npos)
    comment.remove_prefix(colon + 1);
  const bool by_spaces = comment.find_first_of(",;|\t") == std::string_view::npos;
  std::vector<std::string> names;
  for (const std::string& part : split(comment, by_spaces ? " " : ",;|\t")) {
    const std::string_view name = trim(part);
    const bool is_gap = name.empty() || name[0] == '(' || name[0] == '[';
    if (!(by_spaces && is_gap)) names.emplace_back(name);
  }
  return names;
}

std::string csv_text(std::string_view text) {
  const bool formula =
      !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
  std::string out = formula ? "\"'" : "\"";
  for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
  return out + '"';
}

}  // namespace rung::host
