#pragma once

namespace rung {

inline constexpr const char* kVersion = "0.1.0";

}  // namespace rung
