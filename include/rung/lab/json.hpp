// The little JSON that the command writes.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rung/train/lifetime.hpp"

namespace rung::lab {

// Names, and values that are JSON already.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

std::string json_text(std::string_view text);
std::string json_object(const JsonMembers& members);
JsonMembers run_members(const LifetimeResult& result);

// The text with each byte that is not part of valid UTF-8 replaced by '?'.
std::string valid_utf8(std::string_view text);

}  // namespace rung::lab
