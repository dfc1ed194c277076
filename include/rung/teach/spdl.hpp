// `spdl`: Self-Paced Deep Reinforcement Learning (Klink et al., 2020).
//
// Tasks come from a diagonal Gaussian p, which moves towards the aim as fast as the learner can
// follow. The aim is a narrow Gaussian around a target, or one with a region's mean and variance.
// J(q) is the critic's mean value of the lessons since the last move, weighted by q / p. If J(p)
// reaches a threshold, p moves to the q nearest the aim in KL that keeps J(q) there. If it never
// has, p moves to raise J. Otherwise it stays. Each move has KL(p || q) within a bound.
//
// Without a threshold, it takes the value at which the success rate would be success_mark, and it
// also moves to raise J whenever the rate is under half of that.
#pragma once

#include "rung/teach/cohorts.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

// A list that is left empty takes its default. The others have a value for each dimension.
struct SpdlConfig : TeacherConfig {
  Numbers value_threshold;  // One value, in the unit of the rewards.
  Numbers initial_mean;
  Numbers initial_sd;
  Numbers target_sd;
  Numbers minimum_sd;
  float step_kl = 0.05F;
  float release_kl = 8000.0F;
  int wait_updates = 4;
  float success_mark = 0.3F;

  template <class Visit>
  void settings(Visit&& visit) {
    constexpr float kMost = kMaxMagnitude;
    visit(Setting{"value_threshold", -kMost, kMost,
                  "the critic's value that tasks must keep; by default it follows success_mark"},
          value_threshold);
    visit(Setting{"initial_mean", -kMost, kMost, "by default the box's centre"}, initial_mean);
    visit(Setting{"initial_sd", 0, kMost, "by default a quarter of the box"}, initial_sd);
    visit(Setting{"target_sd", 0, kMost, "by default a region's own, or a 2,000th of the box"},
          target_sd);
    visit(
        Setting{"minimum_sd", 0, kMost, "while far from the target; by default a 40th of the box"},
        minimum_sd);
    visit(Setting{"step_kl", 1e-6F, 10, "largest move in one update"}, step_kl);
    visit(
        Setting{"release_kl", 0, kMost, "KL to the target below which minimum_sd ends; 0 keeps it"},
        release_kl);
    visit(Setting{"wait_updates", 0, kMaxCount, "updates before the first move"}, wait_updates);
    visit(Setting{"success_mark", 0.01F, 1, "success rate to keep, if no value_threshold is given"},
          success_mark);
    success.settings(visit);
  }
};

// A Gaussian is its means and then its log standard deviations, in the unit box.
struct SpdlBuffers {
  Span<float> gaussian, goal, candidate, to_goal, to_value;
  Span<float> minimum_log_sd, target_log_sd;
  // For each lesson since the last move: its point in the unit box before clipping, and for the
  // next move its context and value.
  Span<float> points, contexts, values;

  constexpr SpdlBuffers() = default;
  constexpr SpdlBuffers(Arena& arena, const TeacherSize& size)
      : gaussian(arena.take<float>(2 * size.dims)),
        goal(arena.take<float>(2 * size.dims)),
        candidate(arena.take<float>(2 * size.dims)),
        to_goal(arena.take<float>(2 * size.dims)),
        to_value(arena.take<float>(2 * size.dims)),
        minimum_log_sd(arena.take<float>(size.dims)),
        target_log_sd(arena.take<float>(size.dims)),
        points(arena.take<float>(size.capacity * size.dims)),
        contexts(arena.take<float>(size.capacity * size.dims)),
        values(arena.take<float>(size.capacity)) {}
};

// Its capacity is the most lessons that one move is planned on. They are the latest that were
// issued, whether or not they have ended, so a move does not depend on which episodes end first.
class SpdlCore : public Rule<SpdlConfig, SpdlBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"spdl", kBoxSpace, kNeedsCritic, 256};

  float mean(int dim) const { return space().from_unit(dim, memory_.gaussian[dim]); }
  float sd(int dim) const;

 protected:
  ~SpdlCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_abandon(const Lesson& lesson, std::uint64_t number) override;
  Status on_update(const Report& report) override;
  void on_confine() override;
  void on_aim() override;
  void own_fields(Archive& archive) override;
  void on_load() override;

 private:
  int samples() const { return std::min(issued_since_move_, memory_.values.size()); }
  Span<float> point(int place) const { return memory_.points.row(place, space().dims); }
  Task draw_point(Rng& rng, Span<float> unit) const;
  Task task_at(Span<const float> unit) const;
  float unit_limit(int dim, int end) const {
    return space().to_unit(dim, limits().bounds(dim)[end]);
  }
  void add_successes(const Cohorts::Mean& successes);
  float expected_value(Span<const float> gaussian) const;
  float threshold_for(float value);
  bool is_floored(float distance) const;
  void find_slopes(float value, bool floored);
  void plan_approach(float value, float threshold);
  void move();
  void fields_of_format_1(Archive& archive);

  Buffers memory_;
  Cohorts running_;
  Cohorts::Mean successes_;  // Of recent episodes.
  RecentRange value_range_;
  std::optional<float> threshold_;
  float success_mark_ = 0.0F;
  float step_kl_ = 0.0F;
  float release_kl_ = 0.0F;
  int issued_since_move_ = 0;
  int updates_to_wait_ = 0;
  bool target_sd_given_ = false;
  bool threshold_reached_ = false;
};

template <class Tasks, int Lessons = SpdlCore::kTraits.default_capacity>
using Spdl = Owning<SpdlCore, Tasks, Lessons>;

}  // namespace rung
