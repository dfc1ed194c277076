// `round-robin`: every task in turn. Its distribution is each task's share of a whole round.
#pragma once

#include "rung/teach/rule.hpp"

namespace rung {

class RoundRobinCore : public Rule<> {
 public:
  static constexpr TeacherTraits kTraits{"round-robin", kFiniteSpaces, {}, 0, Drawing::own};

 protected:
  ~RoundRobinCore() = default;
  void start(const Config& /*config*/, const Buffers& /*buffers*/) override { next_task_ = 0; }
  Lesson draw(Rng& /*rng*/) const override {
    const TaskSet& tasks = limits().tasks();
    const int count = tasks.size();
    const int task = allowed(next_task_) ? next_task_ : tasks.at(tasks.rank_of(next_task_) % count);
    return lesson_for(task, 1.0F / static_cast<float>(count));
  }
  Lesson issue() override {
    const Lesson lesson = draw(rng());
    next_task_ = (lesson.task.index + 1) % space().tasks;
    return lesson;
  }
  void own_fields(Archive& archive) override { archive.field(next_task_, 0, space().tasks - 1); }

 private:
  int next_task_ = 0;
};

template <class Tasks>
using RoundRobin = Owning<RoundRobinCore, Tasks>;

}  // namespace rung
