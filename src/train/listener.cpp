#include "rung/train/listener.hpp"

namespace rung {

// The teacher checks the lesson when it comes back.
void RunningLesson::fields(Archive& archive) {
  constexpr int kMost = 0x7FFFFFFF;
  archive.field(lesson.task.index, 0, kMaxTasks);
  archive.array(lesson.task.context);
  archive.field(lesson.serial);
  archive.field(lesson.probability);
  archive.field(lesson.slot, -1, kMost);
  archive.field(lesson.note);
  archive.field(episode.total_return);
  archive.field(episode.success);
  archive.field(episode.steps, 0, kMost);
  archive.field(under_way);
}

}  // namespace rung
