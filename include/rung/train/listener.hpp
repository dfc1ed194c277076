// What a training loop tells of its progress.
#pragma once

#include "rung/teach/teacher.hpp"

namespace rung {

class Listener {
 public:
  virtual Status on_episode(const Lesson& /*lesson*/, const Episode& /*episode*/) { return {}; }
  // Before the teacher gets the report, so that a listener can add to it.
  virtual Status on_update(Report& /*report*/) { return {}; }

 protected:
  ~Listener() = default;
};

// A lesson travels with its episode, so that the result is credited to the task that was run.
struct RunningLesson {
  Lesson lesson;
  Episode episode;
  bool under_way = false;

  void fields(Archive& archive);
};

}  // namespace rung
