// The general mmacl's candidates in a box, or among many instances: a small pool that is always
// being renewed, so that neither memory nor time grows with the space.
//
// A new candidate is a fresh draw, a point on the line from the easiest task to the aim, or the
// child of a good episode or candidate. It is scored once, from the episodes near it and the
// DifficultyMap, and replaces the oldest one. Points are scaled to [0, 1].
#pragma once

#include "rung/teach/difficulty_map.hpp"
#include "rung/teach/recent_episodes.hpp"
#include "rung/teach/teacher.hpp"

namespace rung {

class Candidates {
 public:
  static constexpr int kCapacity = 32;

  constexpr Candidates() = default;
  constexpr Candidates(Arena& arena, const SpaceShape& shape)
      : map_(arena, shape.dims),
        recent_(arena, shape.dims),
        points_(arena.take<float>(kCapacity * shape.dims)),
        scores_(arena.take<float>(kCapacity)),
        weights_(arena.take<float>(kCapacity)),
        instances_(arena.take<int>(shape.finite() ? kCapacity : 0)),
        aim_(arena.take<Interval>(shape.dims)),
        limits_(arena.take<Interval>(shape.dims)) {}

  // The teacher and the survey's numbers must outlive this.
  void start(const Teacher& teacher, const DifficultyMap::Survey& survey) {
    teacher_ = &teacher;
    survey_ = survey;
  }
  // Takes the teacher's aim and limits, and drops the candidates if they have changed.
  void follow_goals();
  void reset_map(const Controls& controls) {
    map_.reset(aim_, controls, survey_, teacher_->space());
  }
  void rule_out(int instance);

  // Takes in an episode, and makes as many candidates as are due.
  void learn(const Task& task, const Result& result, const Standards& standards, Rng& rng);
  void tick(const Standards& standards, Rng& rng);
  // Follows a lesson. Makes a candidate if the pool is not full, and at times if very many lessons
  // run.
  void top_up(const Standards& standards, Rng& rng);

  // The weights are those of the softmax over the scores.
  float total_weight() const { return total_weight_; }
  float weight_of(int instance) const;
  // The candidate at a point in [0, 1) of the weights. In a box it is moved a little, so that a
  // batch of lessons holds no two alike.
  Task choose(float point, const Controls& controls, Rng& rng) const;
  // Any task of the box. It favours the faces and corners, where the easy tasks tend to be.
  Task search(const Controls& controls, Rng& rng) const;
  // A task of the box's aim, or one near it if the limits keep it out.
  Task aim_in_box(const Controls& controls, Rng& rng) const;

  const DifficultyMap& map() const { return map_; }
  float usual_score() const;
  float aim_forecast() const { return logistic(aim_logit_); }
  float aim_progress() const { return aim_progress_; }

  void fields(Archive& archive);

 private:
  using Point = std::array<float, kMaxTaskDims>;

  int dims() const { return aim_.size(); }
  Span<float> used(Point& point) const { return {point.data(), dims()}; }
  Task task_at(Span<const float> point) const;
  void place_probe(Span<float> point, const Controls& controls, Rng& rng) const;
  void place_anywhere(Span<float> point, const Controls& controls, Rng& rng) const;
  void place_parent(Span<float> point, const Standards& standards, Rng& rng) const;
  void place(Span<float> point, bool has_parent, const Standards& standards, Rng& rng) const;
  // Moves the point to an allowed instance near it, and gives its index.
  int snap(Span<float> point, Rng& rng) const;
  float score(Span<const float> point, const Standards& standards) const;
  void propose(Span<float> point, bool has_parent, const Standards& standards, Rng& rng);
  void sum_weights();
  std::uint32_t goals_checksum() const;

  const Teacher* teacher_ = nullptr;
  DifficultyMap::Survey survey_;
  DifficultyMap map_;
  RecentEpisodes recent_;
  Span<float> points_, scores_, weights_;
  Span<int> instances_;
  Span<Interval> aim_, limits_;
  int size_ = 0;
  int oldest_ = 0;
  std::uint32_t made_for_ = 0;  // The checksum of the goals that the candidates were made for.
  float total_weight_ = 0.0F;
  float due_ = 0.0F;  // Candidates still to be made, often a fraction.
  float aim_logit_ = 0.0F;
  float aim_progress_ = 0.0F;
};

}  // namespace rung
