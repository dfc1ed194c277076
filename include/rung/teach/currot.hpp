// `currot` (Klink et al., 2022): a cloud of tasks that moves to the target as fast as the learner
// can follow.
//
// Lessons are drawn evenly from a set of particles, each paired with a sample of the aim so that
// the pairs are short. A particle steps towards its sample, but only to where a regression of
// results says that the learner still succeeds. A particle at which it no longer does goes back to
// one of the kept successes, which are those nearest the aim. Until there are enough of them, it
// keeps the best results instead, and searches around those.
//
// The original moves all particles after every few episodes. Here each result moves its share of
// them, and the pairing is improved one swap at a time, so no call is long.
#pragma once

#include "rung/teach/spatial.hpp"

namespace rung {

struct CurrotConfig : TeacherConfig {
  float threshold = 0.5F;
  float step = 0.09F;
  int update_episodes = 20;
  int candidates = 24;
  float exploration = 0.2F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"threshold", 0.01F, 1, "success that a task must keep, the paper's delta"},
          threshold);
    visit(Setting{"step", 1e-3F, 1, "longest move of a particle, as a share of the box's diagonal"},
          step);
    visit(Setting{"update_episodes", 1, 65536, "results in which every particle moves once"},
          update_episodes);
    visit(Setting{"candidates", 1, 4096, "random moves that a particle chooses among"}, candidates);
    visit(Setting{"exploration", 0, 1,
                  "share of uniform tasks while success is only the scaled return"},
          exploration);
    success.settings(visit);
  }
};

struct CurrotBuffers {
  TaskPool particles;
  TaskSamples particle_goals;  // The sample of the aim that each is paired with.
  TaskSamples kept;            // Successes, or the best results so far.
  TaskSamples kept_goals;
  TaskSamples others;  // The latest results that were not kept.
  Span<float> scratch;

  constexpr CurrotBuffers() = default;
  constexpr CurrotBuffers(Arena& arena, const TeacherSize& size)
      : particles(arena, size.capacity, size),
        particle_goals(arena, size.capacity, size),
        kept(arena, size.capacity, size),
        kept_goals(arena, size.capacity, size),
        others(arena, size.capacity, size),
        scratch(arena.take<float>(2 * size.capacity)) {}
};

// Its capacity is the number of particles.
class CurrotCore : public Rule<CurrotConfig, CurrotBuffers, SpatialTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"currot", kAnySpace, {}, 100, Drawing::own};

 protected:
  ~CurrotCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  void on_start() override;
  Lesson draw(Rng& rng) const override;
  void weigh(Span<float> weights) const override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_aim() override;
  void own_fields(Archive& archive) override;

 private:
  float uniform_share() const { return judge().from_return() ? config_.exploration : 0.0F; }
  float longest_step() const { return config_.step * diagonal(); }
  bool succeeded(float value) const { return success_of(value) >= config_.threshold; }
  float predict(const UnitPoint& point) const;
  int enough_successes() const;
  bool searching() const;
  float median_kept() const;

  bool keep(const UnitPoint& point, float value);
  bool keep_if_nearer(UnitPoint point, float value);
  void improve_pairing(const TaskSamples& points, TaskSamples& goals, int index);
  void move(int particle);
  UnitPoint step_from(const UnitPoint& from, bool feasible, const UnitPoint& goal);
  UnitPoint near_a_best_result();
  UnitPoint at_a_success_near(const UnitPoint& from);

  Config config_;
  Buffers memory_;
  int next_particle_ = 0;
  int credit_ = 0;  // A result earns the number of particles; a move costs update_episodes.
};

template <class Tasks, int Particles = CurrotCore::kTraits.default_capacity>
using Currot = Owning<CurrotCore, Tasks, Particles>;

}  // namespace rung
