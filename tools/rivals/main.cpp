// The command, on small problems like those of the rivals' papers.
#include "problems.hpp"
#include "rung/lab/command.hpp"

int main(int argc, char** argv) {
  using rung::rivals::Hallway;
  using rung::rivals::Reach;
  return rung::lab::main(argc, argv,
                         {rung::lab::environment<Hallway>("hallway", Hallway::problem()),
                          rung::lab::environment<Reach>("reach", Reach::problem())});
}
