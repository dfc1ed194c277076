// The command for the docking robot, with names for its tasks and a teacher of your own.
// Try: compare_own_teacher compare --teachers uniform,stubborn,stubborn:rate=0.3 --report dock.html
#include "dock.hpp"
#include "own_teacher.hpp"
#include "rung/lab/command.hpp"

int main(int argc, char** argv) {
  rung::lab::Environment dock = rung::lab::environment<Dock>("dock", dock_problem());
  dock.task_names = {"touching", "close", "near", "halfway", "far", "end"};
  dock.teachers = {rung::teacher_kind<Stubborn>("the tasks that lately failed")};
  return rung::lab::main(argc, argv, {dock});
}
