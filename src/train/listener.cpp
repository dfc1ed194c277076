#include "rung/train/listener.hpp"

namespace rung {

// The teacher checks the lesson when it comes back.
void RunningLesson::fields(Archive& archive) {
  constexpr int kMost = 0x7FFFFFFF;
  archive.field(lesson.task.index, 0, kMaxTasks);
  archive.array(lesson.task.context);
  archive.field(lesson.serial);
  archive.field(lesson.probability);
  archive.field(lesson.origin, -kMost, kMost);
  float unused = 0.0F;
  if (archive.migrating()) archive.field(unused);
  archive.field(episode.total_return);
  archive.field(episode.success);
  archive.field(episode.steps, 0, kMost);
  archive.field(under_way);
  if (archive.migrating()) return;
  float grade = episode.grade.value_or(-1.0F);
  archive.field(grade);
  if (archive.loading()) episode.grade = grade >= 0.0F ? std::optional(grade) : std::nullopt;
}

}  // namespace rung
