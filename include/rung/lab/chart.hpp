// Line charts with interval bands, as SVG.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rung/lab/statistics.hpp"

namespace rung::lab {

struct Series {
  std::string name;
  std::vector<Estimate> points;  // At equal steps, the last at the chart's right edge.
};

struct Chart {
  std::string title;
  std::string x_label;
  double x_end = 1.0;
  bool shares = false;  // The values lie in [0, 1], and are shown as percentages.
  std::vector<Series> series{};

  std::string svg() const;
};

// Text as text, in HTML or SVG.
std::string escape_markup(std::string_view text);

}  // namespace rung::lab
