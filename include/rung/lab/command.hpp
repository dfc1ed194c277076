// The whole rung command, for your own environments:
//
//   int main(int argc, char** argv) {
//     return rung::lab::main(argc, argv, {rung::lab::environment<Dock>("dock", dock_problem())});
//   }
//
// With one environment, --env may be left out. docs/command.md describes the commands.
#pragma once

#include <vector>

#include "rung/lab/environment.hpp"

namespace rung::lab {

// Gives the exit status: 0, 1 for a failure, or 2 for wrong usage.
int main(int argc, const char* const* argv, const std::vector<Environment>& environments);

}  // namespace rung::lab
