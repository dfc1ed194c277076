// A user's instances: a CSV with one a row. docs/logs.md describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rung/teach/task_space.hpp"

namespace rung::host {

inline constexpr int kMostInstanceMegabytes = 256;

// Gives the contexts, a row each. Each must lie in `box`, if that has bounds. If the header uses
// `names`, one for each dimension, the columns may come in any order.
std::vector<float> parse_instances(const std::string& name, std::string_view text,
                                   const TaskSpace& box, const std::vector<std::string>& names);
std::vector<float> read_instances(const std::string& path, const TaskSpace& box,
                                  const std::vector<std::string>& names);

}  // namespace rung::host
