// `accel`: ACCEL (Parker-Holder et al., 2022). It is PLR that starts from one easy level, and whose
// new levels are mutations of replayed ones, so that they evolve at the edge of what the learner
// can do. Unless it is given that level, it draws uniformly until the learner solves one.
//
// In a finite space the mutations are made ahead, in each update. That is what lets it know each
// task's probability, whatever the mutation does.
#pragma once

#include "rung/teach/plr.hpp"

namespace rung {

// Changes a level in place. A result outside the space, or ruled out, is replaced by a random one.
// It must depend only on the level and the generator: in a box it is run again for the score.
struct Mutation {
  void* context = nullptr;
  void (*apply)(void* context, Task& level, Rng& rng) = nullptr;
};

struct AccelConfig : PlrConfig {
  // By default a Gaussian step: in the box, to the nearest other instance, or along the indices.
  Mutation mutation;
  float mutation_sd = 0.1F;
  float mutation_probability = 0.9F;
  Numbers start;

  // The original edits a level after every replay, so half of the lessons are new levels.
  AccelConfig() {
    score = LevelScore::positive;
    replay_probability = 0.5F;
  }

  template <class Visit>
  void settings(Visit&& visit) {
    PlrConfig::settings(visit);
    visit(Setting{"mutation_sd", 0, 10, "sd of the default mutation, as a share of the bounds"},
          mutation_sd);
    visit(Setting{"mutation_probability", 0, 1,
                  "probability that a new level is a mutation, not random"},
          mutation_probability);
    visit(Setting{"start", -kMaxMagnitude, kMaxMagnitude,
                  "an easy level, as an index or a point; by default the first one that is solved"},
          start);
    success.settings(visit);
  }
};

struct AccelBuffers : PlrBuffers {
  static constexpr int kMostMutants = 32;

  Span<int> mutants;  // Of a finite space, or -1 for a random task.

  constexpr AccelBuffers(Arena& arena, const TeacherSize& size)
      : PlrBuffers(arena, size), mutants(arena.take<int>(std::min(size.tasks, kMostMutants))) {}
};

class AccelCore : public Rule<AccelConfig, AccelBuffers, ReplayingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"accel", kAnySpace, kNeedsScores, 256, Drawing::own};

 protected:
  ~AccelCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  void on_record(const Lesson& lesson, const Result& result) override;
  Status on_update(const Report& report) override;
  void own_fields(Archive& archive) override;

  bool replaying() const override;
  int new_task(Rng& rng) const override;
  float chance_as_new(int task) const override;
  int choose_parent(Rng& rng) const override;
  Task mutated(const Task& parent, Rng& rng) const override;

 private:
  void begin_at(const Task& level);
  void renew_mutants(int count);
  void step_at_random(Task& level, Rng& rng) const;

  Mutation mutation_;
  Span<int> mutants_;
  float mutation_sd_ = 0.0F;
  float mutation_probability_ = 0.0F;
  int next_mutant_ = 0;  // To be renewed.
  // While it looks for an easy level by return alone: the results so far, and the best one.
  int tried_ = 0;
  Task best_level_;
  float best_return_ = 0.0F;
  bool has_start_ = false;
};

template <class Tasks, int Levels = AccelCore::kTraits.default_capacity>
using Accel = Owning<AccelCore, Tasks, Levels>;

}  // namespace rung
