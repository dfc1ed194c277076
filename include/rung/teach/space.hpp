// `space`: our SPaCE. The critic ranks the instances from easy to hard, and the training episodes
// tell where along that ranking to practise.
//
// Returns are scaled to [0, 1] over their recent range. An instance is drawn in proportion to
//
//   s sqrt(m) (1 - m)^focus / L
//
// where m is the mean of its returns, s their standard deviation, and L its episodes' length. A
// learner can only improve where its episodes differ, hence s. The next two factors pass over what
// is hopeless and what is mastered. Dividing by L makes these shares of the steps, which is what a
// learner learns from. All three numbers come from the instance's own recent record, backed by that
// of its neighbours in the ranking. A share of the lessons is uniform.
//
// It reads only the order of the values and the scaled returns, so the unit and the offset of
// either change nothing, and it needs no report of success.
#pragma once

#include "rung/teach/ranking.hpp"

namespace rung {

struct SpaceConfig : TeacherConfig {
  float focus = 2.0F;
  float exploration = 0.12F;
  float memory = 0.8F;
  float neighbourhood = 0.04F;
  float backing_episodes = 1.5F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"focus", 0, 10, "how strongly instances with high returns are passed over"},
          focus);
    visit(Setting{"exploration", 0, 1, "share of the lessons that are drawn uniformly"},
          exploration);
    visit(Setting{"memory", 0, 0.999F, "share of the episodes' record that each update keeps"},
          memory);
    visit(Setting{"neighbourhood", 0, 10, "share of the ranking that backs an instance's record"},
          neighbourhood);
    visit(Setting{"backing_episodes", 1e-3F, 1000,
                  "how many of an instance's own episodes that backing counts as"},
          backing_episodes);
  }
};

// Fading sums over episodes.
struct SpaceRecord {
  float episodes = 0.0F;
  float returns = 0.0F;
  float squared_returns = 0.0F;
  float steps = 0.0F;

  SpaceRecord operator+(const SpaceRecord& other) const {
    return {episodes + other.episodes, returns + other.returns,
            squared_returns + other.squared_returns, steps + other.steps};
  }
  SpaceRecord operator*(float factor) const {
    return {factor * episodes, factor * returns, factor * squared_returns, factor * steps};
  }
};

struct SpaceBuffers {
  Ranking ranking;
  Span<SpaceRecord> records;
  Span<SpaceRecord> estimates;  // By rank, each for one episode.

  constexpr SpaceBuffers() = default;
  constexpr SpaceBuffers(Arena& arena, const TeacherSize& size)
      : ranking(arena, size),
        records(arena.take<SpaceRecord>(size.tasks)),
        estimates(arena.take<SpaceRecord>(size.tasks)) {}
};

class SpaceCore : public Rule<SpaceConfig, SpaceBuffers, RankingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"space", kFiniteSpaces, kNeedsCritic};

 protected:
  ~SpaceCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson issue() override { return lesson_at(points_.next(), rng()); }
  void on_record(const Lesson& lesson, const Result& result) override;
  Status on_update(const Report& report) override;
  void own_fields(Archive& archive) override;

 private:
  using Record = SpaceRecord;

  // `order` lists the allowed instances by rank.
  void estimate(Span<const int> order);
  void share_out(Span<const int> order);
  float worth(const Record& typical) const;
  void records_of_format_1(Archive& archive);

  Config config_;
  Buffers memory_;
  EvenPoints points_;
};

template <class Tasks>
using Space = Owning<SpaceCore, Tasks>;

}  // namespace rung
