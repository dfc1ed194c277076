// Pictures as SVG: line charts with interval bands, and heat maps.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "rung/lab/timeline.hpp"

namespace rung::lab {

struct Series {
  std::string name;
  std::vector<Estimate> points;  // A point that is NaN is left out.
  Values places{};  // On the x axis. By default at equal steps, the last at the right edge.
};

struct Chart {
  std::string title;
  std::string x_label;
  double x_end = 1.0;
  bool shares = false;  // The values lie in [0, 1], and are shown as percentages.
  std::vector<Series> series{};
  double floor = -HUGE_VAL;  // Lower values are drawn here.
  bool log_x = false;        // The x axis then starts at the power of ten below the first place.

  std::string svg() const;
};

// Time runs to the right, and the bands of one axis run upwards.
struct HeatChart {
  std::string title;
  std::string x_label;
  double x_end = 1.0;
  TaskAxis axis{};
  // For each point in time and each band, from 0 (light) to 1 (dark). NaN is left blank.
  std::vector<Values> shades{};

  std::string svg() const;
};

// The shades from 0 to 1, between two labels.
std::string shade_key(const std::string& lightest, const std::string& darkest);

}  // namespace rung::lab
