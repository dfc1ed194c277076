// A scripted student whose best curriculum is known. Only task 1 builds the skill that the target,
// task 0, needs. Task 2 always succeeds half of the time, which lures learnability, and teaches
// nothing.
#pragma once

#include "rung/host/simulation.hpp"

namespace rung::test {

class Lure final : public Student {
 public:
  explicit Lure(std::uint64_t seed) : rng_(seed) {}

  static Problem problem() {
    Problem made;
    made.space = TaskSpace::discrete(3);
    made.target = 0;
    made.measure.solved_score = 0.8F;
    made.budget.episodes = 400;
    return made;
  }
  static host::Simulator simulator() {
    return
        [](const Problem& /*problem*/, std::uint64_t seed) { return std::make_shared<Lure>(seed); };
  }

  Status step(Teacher& teacher, Listener& listener) override {
    const Lesson lesson = teacher.next();
    const bool success = rng_.chance(chance(lesson.task));
    const Episode episode{success ? 1.0F : 0.0F, success, 1};
    if (lesson.task.index == 1) skill_ += 0.04F * (1.0F - skill_);
    RUNG_TRY(teacher.record(lesson, episode));
    RUNG_TRY(listener.on_episode(lesson, episode));
    if (++steps_taken % 4 != 0) return {};
    Report report;
    report.losses = Losses{0.0F, 1.0F - skill_, 1.0F - skill_};
    RUNG_TRY(listener.on_update(report));
    return teacher.update(report);
  }
  Status evaluate(const Task& task, const Trial& /*trial*/, Rng& /*rng*/,
                  Evaluation& result) override {
    result = {chance(task), chance(task), 1, {skill_}};
    return {};
  }
  Status check(const Needs& /*needs*/) const override { return {}; }
  void fields(Archive& archive) override { archive.field(skill_); }

 private:
  float chance(const Task& task) const {
    return task.index == 0 ? skill_ : task.index == 1 ? 1.0F : 0.5F;
  }

  Rng rng_;
  float skill_ = 0.0F;
};

}  // namespace rung::test
