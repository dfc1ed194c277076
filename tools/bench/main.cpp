// Prints "work<TAB>value<TAB>unit" rows. Usage: rung-bench PART... , where a part is products,
// networks, learning, teachers, or the path of the rung command.
#include <cstdio>

#include "bench.hpp"

int main(int argc, char** argv) try {
  using namespace rung::bench;
  for (const std::string& part : std::vector<std::string>(argv + 1, argv + argc)) {
    Table table;
    if (part == "products") {
      time_products(table);
    } else if (part == "networks") {
      time_networks(table);
    } else if (part == "learning") {
      time_learning(table);
    } else if (part == "teachers") {
      time_teachers(table);
    } else {
      time_commands(table, part);
    }
    for (const Row& row : table)
      std::printf("%s\t%.4g\t%s\n", row.work.c_str(), row.value, row.unit.c_str());
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
