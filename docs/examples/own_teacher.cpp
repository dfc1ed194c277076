// The teacher of own_teacher.hpp at work, and statistics of where it went. Only task 2 is hard.
#include "own_teacher.hpp"

#include "check.hpp"
#include "rung/rung.hpp"

int main() {
  static rung::Owning<Stubborn, rung::Discrete<4>> teacher;
  static rung::Statistics<rung::Discrete<4>> statistics;
  check(teacher.init({}));
  check(statistics.init());
  for (int i = 0; i < 1000; ++i) {
    const rung::Lesson lesson = teacher.next();
    const rung::Episode episode{0.0F, lesson.task.index != 2, 10};
    check(teacher.record(lesson, episode));
    check(statistics.add(lesson.task, episode));
  }
  const auto on_hard_task = static_cast<unsigned>(statistics.task(2).episodes);
  std::printf("The hard task got %u of 1000 lessons.\n", on_hard_task);
  return on_hard_task > 700 ? 0 : 1;
}
