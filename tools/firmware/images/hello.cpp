#include "board.hpp"
#include "rung/rung.hpp"

static rung::MmAcl<rung::Discrete<4>> teacher;

rung::Status run_image() {
  rung::MmAclConfig config;
  config.target = 0;
  RUNG_TRY(teacher.init(config));
  for (int i = 0; i < 8; ++i) {
    const rung::Lesson lesson = teacher.next();
    board::report("task", lesson.task.index);
    const rung::Episode episode;  // Run the task here, and say whether it succeeded.
    RUNG_TRY(teacher.record(lesson, episode));
  }
  return {};
}
