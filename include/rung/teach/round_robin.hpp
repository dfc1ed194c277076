// `round-robin`: every task in turn. Its distribution is each task's share of a whole round.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

class RoundRobinCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"round-robin", kFiniteSpaces};

 protected:
  ~RoundRobinCore() = default;
  void start(const Config& /*config*/, const Buffers& /*buffers*/) { next_task_ = 0; }
  Lesson draw(Rng& /*rng*/) const override {
    int task = next_task_;
    while (!allowed(task)) task = (task + 1) % space().tasks;
    return lesson_for(task, 1.0F / static_cast<float>(allowed_count()));
  }
  void on_issue(const Lesson& lesson) override {
    next_task_ = (lesson.task.index + 1) % space().tasks;
  }
  void own_fields(Archive& archive) override { archive.field(next_task_, 0, space().tasks - 1); }

 private:
  int next_task_ = 0;
};

template <class Space>
using RoundRobin = Owning<RoundRobinCore, Space>;

}  // namespace rung
