/* A teacher from C99, in static memory. */
#include <stdio.h>
#include <stdlib.h>

#include "rung/rung.h"

static void check(rung_status status) {
  if (status.code == 0) return;
  fprintf(stderr, "%s %s\n", status.subject, status.problem);
  exit(1);
}

/* Task 0 is mastered, task 1 succeeds every other time, and the rest are out of reach. */
static rung_episode run_my_episode(int task) {
  static int tries = 0;
  rung_episode episode = {0};
  episode.success = task == 0 || (task == 1 && ++tries % 2 == 0);
  return episode;
}

int main(void) {
  static unsigned char memory[2048]; /* rung_teacher_bytes() gives the size. */
  rung_teacher_options options = {0};
  options.name = "learnability";
  options.space.tasks = 4;
  rung_teacher* teacher = NULL;
  check(rung_teacher_create(&options, memory, sizeof memory, &teacher));

  for (int i = 0; i < 1000; ++i) {
    rung_lesson lesson;
    check(rung_teacher_next(teacher, &lesson));
    const rung_episode episode = run_my_episode(lesson.task.index);
    check(rung_teacher_record(teacher, &lesson, &episode));
  }

  float probabilities[4];
  check(rung_teacher_probabilities(teacher, probabilities, 4));
  printf("Task 1 gets %.0f%% of the lessons.\n", 100.0 * probabilities[1]);
  return probabilities[1] > 0.7F ? 0 : 1;
}
