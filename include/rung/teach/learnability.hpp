// `learnability` (Rutherford et al., 2024): prefers tasks that the learner sometimes solves.
// Each episode's task is drawn in proportion to p (1 - p) + floor, where p is the task's success
// rate. The original measures p with extra rollouts; here it is a running average, from 0, over
// the training episodes. With many environments it spans a few episodes of each, so that it is not
// led by the episodes that end first.
#pragma once

#include "rung/teach/rule.hpp"

namespace rung {

struct LearnabilityConfig : TeacherConfig {
  float rate = 0.1F;
  float floor = 0.03F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"rate", 1e-6F, 1, "weight of the newest episode in a success rate"}, rate);
    visit(Setting{"floor", 0, 1000, "weight of a task that is never or always solved"}, floor);
    success.settings(visit);
  }

  constexpr float weight(float success_rate) const {
    return success_rate * (1.0F - success_rate) + floor;
  }
};

struct LearnabilityBuffers {
  Span<float> success_rates;
  constexpr LearnabilityBuffers(Arena& arena, const TeacherSize& size)
      : success_rates(arena.take<float>(size.tasks)) {}
};

class LearnabilityCore : public Rule<LearnabilityConfig, LearnabilityBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"learnability", kFiniteSpaces};

  Span<const float> success_rates() const { return success_rates_; }

 protected:
  ~LearnabilityCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void own_fields(Archive& archive) override { archive.table(success_rates_, 0.0F, 1.0F); }
  void on_load() override { weigh_all(); }

 private:
  void weigh_all();

  Config config_;
  Span<float> success_rates_;
};

template <class Tasks>
using Learnability = Owning<LearnabilityCore, Tasks>;

}  // namespace rung
