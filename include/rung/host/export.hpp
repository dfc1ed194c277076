// A model or a policy as a C++ header of constants, which stay in flash.
#pragma once

#include <string>

#include "rung/host/stored.hpp"

namespace rung::host {

// Declares `name`, a rung::Model or rung::Policy; for a policy also `name`Shape and
// `name`WarmStart, whose critic an image links only if it uses it. The name must be an identifier.
std::string export_header(const Stored& stored, const std::string& name);

}  // namespace rung::host
