// Helpers for teaching by hand.
#pragma once

#include "rung/teach/teacher.hpp"
#include "support/numbers.hpp"

namespace rung::test {

inline Floats probabilities(const Teacher& teacher) {
  Floats values(teacher.space().tasks);
  REQUIRE_OK(teacher.probabilities(values));
  return values;
}

// Records a result for a task of the test's choosing. Returns the lesson's serial.
inline std::uint64_t give(Teacher& teacher, const Task& task, const Episode& episode) {
  Lesson lesson = teacher.next();
  // A teacher that hardly ever asks for the task is told that it did.
  for (int tries = 0; tries < 100 && lesson.task.index != task.index; ++tries) {
    REQUIRE_OK(teacher.abandon(lesson));
    lesson = teacher.next();
  }
  lesson.task = task;
  REQUIRE_OK(teacher.record(lesson, episode));
  return lesson.serial;
}

template <class Value>
Status update_with_critic(Teacher& teacher, Value value) {
  Report report;
  report.critic = Critic::of(value);
  return teacher.update(report);
}

inline Status update_with_values(Teacher& teacher, const Floats& values) {
  return update_with_critic(teacher, [&](const Task& task) { return values[task.index]; });
}

// The share of previewed tasks that `test` accepts.
template <class Test>
float share_of(const Teacher& teacher, Test test) {
  constexpr int kDraws = 4000;
  Rng rng(7);
  int count = 0;
  for (int i = 0; i < kDraws; ++i) count += test(teacher.preview(rng)) ? 1 : 0;
  return static_cast<float>(count) / kDraws;
}

}  // namespace rung::test
