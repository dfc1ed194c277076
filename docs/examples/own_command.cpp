// The whole rung command, for the environment of dock.hpp. Try: own_command compare --teachers
// uniform,mmacl
#include "dock.hpp"
#include "rung/lab/command.hpp"

int main(int argc, char** argv) {
  return rung::lab::main(argc, argv, {rung::lab::environment<Dock>("dock", dock_problem())});
}
