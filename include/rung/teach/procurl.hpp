// `procurl`: ProCuRL-Target (Tzannetos et al., 2024). It draws tasks that are half learned, and
// near a half-learned part of the aim.
//
// With V the success that the learner can expect, a task c scores the most, over samples t of the
// aim, of
//
//   V(c) (1 - V(c)) V(t) (1 - V(t)) exp(-|c - t| / reach)
//
// and lessons come from a pool of tasks by a softmax of that. V is a regression of recent results,
// as in the authors' version for TeachMyAgent, so no critic is needed.
//
// The authors choose the softmax's factor for each problem. Here scores are divided by the pool's
// highest, so that one factor serves all, and a target that is still out of reach counts a little.
#pragma once

#include "rung/teach/spatial.hpp"

namespace rung {

struct ProcurlConfig : TeacherConfig {
  float beta = 4.0F;
  bool relative = true;
  float reach = 0.125F;
  float bandwidth = 0.05F;
  int update_episodes = 32;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"beta", 0, 1000, "factor on the scores in the softmax"}, beta);
    visit(
        Setting{"relative", 0, 1, "divides scores by the highest; the authors use 0 and beta 110"},
        relative);
    visit(Setting{"reach", 1e-3F, 1000,
                  "distance over which likeness falls by e, as a share of the box's side"},
          reach);
    visit(Setting{"bandwidth", 1e-3F, 10, "of the regression, as a share of the box's diagonal"},
          bandwidth);
    visit(Setting{"update_episodes", 1, 65536, "results in which all of the pool is scored once"},
          update_episodes);
    success.settings(visit);
  }
};

struct ProcurlBuffers {
  static constexpr int kAimSamples = 32;

  TaskPool pool;
  Span<float> scores;
  TaskSamples results;
  TaskSamples aim_samples;  // Each one's value is its V (1 - V).
  Span<float> scratch;

  constexpr ProcurlBuffers() = default;
  constexpr ProcurlBuffers(Arena& arena, const TeacherSize& size)
      : pool(arena, size.capacity, size),
        scores(arena.take<float>(size.capacity)),
        results(arena, size.capacity, size),
        aim_samples(arena, kAimSamples, size),
        scratch(arena.take<float>(std::max(size.capacity, kAimSamples))) {}
};

// Its capacity is the size of the pool, and the number of results that it remembers. A finite space
// that fits is the pool. Otherwise each of its tasks is drawn anew whenever it is scored.
class ProcurlCore : public Rule<ProcurlConfig, ProcurlBuffers, SpatialTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"procurl", kAnySpace, {}, 256, Drawing::own};

 protected:
  ~ProcurlCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  void on_start() override;
  Lesson draw(Rng& rng) const override { return draw_from(memory_.pool, 0.0F, rng); }
  void weigh(Span<float> weights) const override { weigh_pool(memory_.pool, 0.0F, weights); }
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_aim() override { memory_.aim_samples.clear(); }
  void on_load() override;
  void own_fields(Archive& archive) override;

 private:
  bool pool_is_space() const { return space().finite() && space().tasks <= memory_.scores.size(); }
  int pool_size() const { return pool_is_space() ? space().tasks : memory_.scores.size(); }
  float learning_potential(const UnitPoint& point) const;
  void sample_aim();
  void score(int index);
  void weigh_scores();

  Config config_;
  Buffers memory_;
  int next_scored_ = 0;
  int credit_ = 0;  // A result earns the size of the pool; a score costs update_episodes.
};

template <class Tasks, int PoolSize = ProcurlCore::kTraits.default_capacity>
using Procurl = Owning<ProcurlCore, Tasks, PoolSize>;

}  // namespace rung
