// A comparison as one self-contained page.
#pragma once

#include "rung/lab/comparison.hpp"

namespace rung::lab {

inline constexpr const char* kTableNote =
    "Means over paired seeds, with 95% intervals. An unsolved run counts as its whole budget.\n"
    "Speed-ups are over the first teacher.";

std::string report_page(const Comparison& comparison);
// The share of lifetimes that are solved, over the budget, as SVG.
std::string solved_chart(const Comparison& comparison);

}  // namespace rung::lab
