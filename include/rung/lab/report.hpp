// A traced comparison as one self-contained page.
#pragma once

#include "rung/lab/comparison.hpp"

namespace rung::lab {

std::string report_page(const Comparison& comparison);
// The share of lifetimes that are solved, over time, as SVG.
std::string solved_chart(const Comparison& comparison);

}  // namespace rung::lab
