// `spdl`: Self-Paced Deep Reinforcement Learning (Klink et al., 2020).
//
// Tasks come from a diagonal Gaussian p, which moves towards a narrow one around the target as
// fast as the learner can follow. J(q) is the critic's mean value of the episodes just finished,
// weighted by q / p. If J(p) reaches a threshold, p moves to the q nearest the target in KL that
// keeps J(q) there. If it never has, p moves to raise J. Otherwise it stays. Each move has
// KL(p || q) within a bound.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

// A list that is left empty takes its default. The others have a value for each dimension.
struct SpdlConfig : TeacherConfig {
  Numbers value_threshold;  // One value. It depends on the rewards, so it has no default.
  Numbers initial_mean;
  Numbers initial_sd;
  Numbers target_sd;
  Numbers minimum_sd;
  float step_kl = 0.05F;
  float release_kl = 8000.0F;
  int wait_updates = 4;

  template <class Visit>
  void settings(Visit&& visit) {
    constexpr float kMost = kMaxMagnitude;
    visit(Setting{"value_threshold", -kMost, kMost, "the critic's value that tasks must keep"},
          value_threshold);
    visit(Setting{"initial_mean", -kMost, kMost, "by default the box's centre"}, initial_mean);
    visit(Setting{"initial_sd", 0, kMost, "by default a quarter of the box"}, initial_sd);
    visit(Setting{"target_sd", 0, kMost, "by default a 2,000th of the box"}, target_sd);
    visit(
        Setting{"minimum_sd", 0, kMost, "while far from the target; by default a 40th of the box"},
        minimum_sd);
    visit(Setting{"step_kl", 1e-6F, 10, "largest move in one update"}, step_kl);
    visit(Setting{"release_kl", 0, kMost, "KL to the target below which minimum_sd ends"},
          release_kl);
    visit(Setting{"wait_updates", 0, kMaxCount, "updates before the first move"}, wait_updates);
  }
};

// Its capacity is the most lessons between two updates that it learns from.
class SpdlCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"spdl",
                                         {/*discrete=*/false, true, false},
                                         {/*target=*/true, false, false, /*critic=*/true},
                                         256};
  using Config = SpdlConfig;

  float mean(int dim) const { return space().from_unit(dim, memory_.gaussian[dim]); }
  float sd(int dim) const;

 protected:
  // A Gaussian is its means and then its log standard deviations, in the unit box.
  struct Buffers {
    Span<float> gaussian, goal, candidate, to_goal, to_value;
    Span<float> minimum_log_sd;
    // For each recent lesson: its point before clipping, and the log density that drew it.
    Span<std::uint64_t> serials;
    Span<float> points, log_densities, values;
    Span<std::uint8_t> finished;

    constexpr Buffers() = default;
    constexpr Buffers(Arena& arena, const TeacherSize& size)
        : gaussian(arena.take<float>(2 * size.dims)),
          goal(arena.take<float>(2 * size.dims)),
          candidate(arena.take<float>(2 * size.dims)),
          to_goal(arena.take<float>(2 * size.dims)),
          to_value(arena.take<float>(2 * size.dims)),
          minimum_log_sd(arena.take<float>(size.dims)),
          serials(arena.take<std::uint64_t>(size.capacity)),
          points(arena.take<float>(size.capacity * size.dims)),
          log_densities(arena.take<float>(size.capacity)),
          values(arena.take<float>(size.capacity)),
          finished(arena.take<std::uint8_t>(size.capacity)) {}
  };

  ~SpdlCore() = default;
  static Status check(const Config& config, const TaskSpace& space, const TeacherSize& size);
  void start(const Config& config, const Buffers& buffers);
  Lesson draw(Rng& rng) const override;
  void on_issue(const Lesson& lesson) override;
  void on_record(const Lesson& lesson, const Episode& episode) override;
  Status on_update(const Report& report) override;
  void on_operator_change() override;
  void own_fields(Archive& archive) override;

 private:
  int place_of(std::uint64_t serial) const {
    return static_cast<int>(serial % memory_.serials.size());
  }
  Span<float> point(int place) const { return memory_.points.row(place, space().dims); }
  void draw_point(int seed, Span<float> unit) const;
  Task task_at(Span<const float> unit) const;
  float importance(Span<const float> gaussian, int place) const;
  float expected_value(Span<const float> gaussian) const;
  void find_slopes(float value, bool floored);
  void plan_approach(float value);
  void move();

  Buffers memory_;
  float threshold_ = 0.0F;
  float step_kl_ = 0.0F;
  float release_kl_ = 0.0F;
  int updates_to_wait_ = 0;
  bool threshold_reached_ = false;
};

template <class Space, int Lessons = SpdlCore::kTraits.default_capacity>
using Spdl = Owning<SpdlCore, Space, Lessons>;

}  // namespace rung
