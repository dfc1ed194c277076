// Whole commands, and the compiler. It runs from the root of the source tree.
#include <cstdlib>

#include "bench.hpp"
#include "rung/host/error.hpp"

namespace rung::bench {
namespace {

double seconds_of(const std::string& command) {
  return seconds_once([&] {
    if (std::system((command + " >/dev/null").c_str()) != 0) throw host::Error(command + " failed");
  });
}

}  // namespace

void time_commands(Table& table, const std::string& rung) {
  const std::string workload = rung + " train --env pendulum --preset speed-workload";
  table.push_back({"rung train, Pendulum workload",
                   median({seconds_of(workload), seconds_of(workload), seconds_of(workload)}),
                   "s"});
  table.push_back({"rung train, 5,000 FourRoom episodes",
                   seconds_of(rung + " train --env fourroom --teacher mmacl"), "s"});

  const auto on_cores = [&](const std::string& name, const std::string& arguments) {
    const double one = seconds_of(rung + " " + arguments + " --threads 1");
    const double two = seconds_of(rung + " " + arguments + " --threads 2");
    table.push_back({name, two, "s on 2 cores"});
    table.push_back({name + ", 2 cores against 1", one / two, "x"});
  };
  on_cores("rung compare, 40 lifetimes",
           "compare --env fourroom --teachers mmacl --seeds 40 --stop-when-solved");
  const std::string meta_train =
      "meta-train --env fourroom --target 0 --out /dev/null --lifetimes ";
  on_cores("rung meta-train, 30 lifetimes", meta_train + "30");
  on_cores("rung meta-train, 300 lifetimes", meta_train + "300");

  const std::string compile = "c++ -std=c++17 -O2 -Iinclude -c -o /dev/null docs/examples/";
  table.push_back({"compiling a file with one teacher", seconds_of(compile + "own_loop.cpp"), "s"});
  table.push_back(
      {"compiling a file with PPO too", seconds_of(compile + "own_environment.cpp"), "s"});
}

}  // namespace rung::bench
