// A table of text, for a terminal, a document, a page or a spreadsheet. In each, a cell stays the
// text that it is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rung::lab {

struct Table {
  using Row = std::vector<std::string>;

  Row columns;
  std::vector<Row> rows{};

  // Aligned with spaces. Without `columns`, it has no header.
  std::string text() const;
  std::string markdown() const;
  std::string html() const;
  std::string csv() const;
};

// Text as text, in HTML or SVG.
std::string escape_markup(std::string_view text);

}  // namespace rung::lab
