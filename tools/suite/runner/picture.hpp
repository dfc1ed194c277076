// The standings as one SVG picture: for each part, teachers by families, and their geometric means.
#pragma once

#include "standings.hpp"

namespace rung::suite {

std::string picture(const std::vector<Part>& parts);

}  // namespace rung::suite
