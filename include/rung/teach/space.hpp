// `space`: our SPaCE. The critic ranks the instances from easy to hard, and the training episodes
// tell where along that ranking to practise.
//
// The easier half comes first, for as long as its value rises and the learner has been slow to
// fail, so that hard instances would only use up steps. Otherwise practice goes to the frontier: an
// instance is drawn in proportion to
//
//   (p (1 - p)^focus + floor) / L
//
// where p, its chance of success, and L, its episodes' length, come from its own recent record,
// backed by that of its neighbours in the ranking. Dividing by L makes these shares of the steps,
// which is what a learner learns from. Every instance always keeps a share.
#pragma once

#include "rung/teach/ranking.hpp"

namespace rung {

struct SpaceConfig : TeacherConfig {
  float focus = 4.0F;
  float floor = 0.004F;
  float memory = 0.8F;
  float neighbourhood = 0.08F;
  float rising_value = 0.03F;
  float long_failure = 0.7F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"focus", 0, 10, "how strongly instances that are often solved are passed over"},
          focus);
    visit(Setting{"floor", 0, 1000, "weight of an instance that is never or always solved"}, floor);
    visit(Setting{"memory", 0, 0.999F, "share of the episodes' record that each update keeps"},
          memory);
    visit(Setting{"neighbourhood", 0, 10, "share of the ranking that backs an instance's record"},
          neighbourhood);
    visit(Setting{"rising_value", 1e-6F, 1000,
                  "relative rise at which the easier half wholly comes first"},
          rising_value);
    visit(Setting{"long_failure", 1e-6F, 1000, "relative length of failures from which it does"},
          long_failure);
    success.settings(visit);
  }
};

// Fading sums over episodes.
struct SpaceRecord {
  float episodes = 0.0F;
  float successes = 0.0F;
  float steps = 0.0F;

  SpaceRecord operator+(const SpaceRecord& other) const {
    return {episodes + other.episodes, successes + other.successes, steps + other.steps};
  }
  SpaceRecord operator*(float factor) const {
    return {factor * episodes, factor * successes, factor * steps};
  }
};

struct SpaceBuffers {
  Ranking ranking;
  Span<SpaceRecord> records;
  Span<SpaceRecord> estimates;  // By rank, each for one episode.
  Span<float> earlier_values;   // A running average.

  constexpr SpaceBuffers() = default;
  constexpr SpaceBuffers(Arena& arena, const TeacherSize& size)
      : ranking(arena, size),
        records(arena.take<SpaceRecord>(size.tasks)),
        estimates(arena.take<SpaceRecord>(size.tasks)),
        earlier_values(arena.take<float>(size.tasks)) {}
};

class SpaceCore : public Rule<SpaceConfig, SpaceBuffers, RankingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"space", kFiniteSpaces, kNeedsCritic};

  // From 0, all at the frontier, to 1, the easier half first.
  float easy_first() const { return easy_first_; }

 protected:
  ~SpaceCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson issue() override { return lesson_at(points_.next(), rng()); }
  void on_record(const Lesson& lesson, const Result& result) override;
  Status on_update(const Report& report) override;
  void own_fields(Archive& archive) override;

 private:
  using Record = SpaceRecord;

  // Ranks the allowed instances and estimates each one's record. Returns their order.
  Span<const int> survey();
  void estimate(Span<const int> order);
  float judge_easy_first(Span<const int> order);
  void share_out(Span<const int> order);

  Config config_;
  Buffers memory_;
  EvenPoints points_;
  float easy_first_ = 0.0F;
  float failure_length_ = 0.0F;  // A running average, relative to the easiest instances' episodes.
  float failure_length_weight_ = 0.0F;
};

template <class Tasks>
using Space = Owning<SpaceCore, Tasks>;

}  // namespace rung
