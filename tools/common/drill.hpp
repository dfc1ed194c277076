// A stand-in learner that gives any teacher every signal, for tests, benchmarks and firmware.
// Tasks get harder along their index or first dimension, and its skill grows with practice.
#pragma once

#include <string_view>

#include "rung/teach/registry.hpp"

namespace rung::tools {

class Drill {
 public:
  static constexpr int kEpisodesPerUpdate = 4;

  explicit Drill(Teacher& teacher, std::uint64_t seed = 0) : teacher_(teacher), rng_(seed) {}

  Episode attempt(const Lesson& lesson) {
    const float chance = chance_on(lesson.task);
    const bool success = rng_.chance(chance);
    const float surprise = (success ? 1.0F : 0.0F) - chance;
    scores_[count_++ % kEpisodesPerUpdate] = {lesson.serial, surprise < 0.0F ? -surprise : surprise,
                                              std::max(surprise, 0.0F)};
    skill_ += 0.0005F * (1.0F - skill_);
    return {success ? 0.5F + 0.5F * rng_.uniform() : 0.0F, success, 10};
  }

  Status update() {
    auto value = [this](const Task& task) { return chance_on(task); };
    return teacher_.update({Losses{-0.01F * skill_, 0.1F * rng_.uniform(), 1.0F - skill_},
                            Span<const LessonScore>(scores_), Critic::of(value), std::nullopt});
  }

  // One lesson and its result, and the update if one is due.
  Status episode() {
    const Lesson lesson = teacher_.next();
    RUNG_TRY(teacher_.record(lesson, attempt(lesson)));
    return count_ % kEpisodesPerUpdate == 0 ? update() : Status();
  }

  Status run(int episodes) {
    for (int i = 0; i < episodes; ++i) RUNG_TRY(episode());
    return {};
  }

  void fields(Archive& archive) {
    rng_.fields(archive);
    archive.field(skill_);
    archive.field(count_);
    for (LessonScore& score : scores_) {
      archive.field(score.serial);
      archive.field(score.mean_absolute_advantage);
      archive.field(score.mean_positive_advantage);
    }
  }

 private:
  float chance_on(const Task& task) const {
    const TaskSpace& space = teacher_.space();
    const float difficulty = space.dims > 0
                                 ? space.to_unit(0, task.context[0])
                                 : static_cast<float>(task.index) / static_cast<float>(space.tasks);
    return std::clamp(0.5F + 2.0F * (skill_ - difficulty), 0.02F, 0.98F);
  }

  Teacher& teacher_;
  Rng rng_;
  float skill_ = 0.0F;
  std::uint32_t count_ = 0;
  std::array<LessonScore, kEpisodesPerUpdate> scores_{};
};

// The settings that a teacher has no default for, to suit the drill.
inline Span<const NamedValue> drill_settings(std::string_view teacher) {
  static constexpr NamedValue kManual[] = {{"stage_tasks", {0, 0}}, {"stage_episodes", {50}}};
  static constexpr NamedValue kSpdl[] = {{"value_threshold", {0.2F}}};
  if (teacher == "manual") return kManual;
  return teacher == "spdl" ? Span<const NamedValue>(kSpdl) : Span<const NamedValue>();
}

}  // namespace rung::tools
