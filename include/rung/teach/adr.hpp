// `adr`: Automatic Domain Randomization (Akkaya et al., 2019).
//
// Tasks are uniform inside bounds that start at one easy task. Some are pinned to one bound, and
// their results queue there. A full queue widens the bound if its mean is high, narrows it if it
// is low, and is emptied. A result says nothing about a bound that has moved since its lesson.
//
// So that it needs no setting, it also sends scouts: uniform tasks from all that is allowed. If no
// start is given and the box's centre proves too hard, it starts again amid the scouts that
// succeed. With return alone, scouts show what a poor return is.
#pragma once

#include "rung/teach/cohorts.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

enum class AdrMeasure : std::uint8_t { success, total_return };

struct AdrConfig : TeacherConfig {
  Numbers start;
  float step = 0.05F;
  float boundary_probability = 0.5F;
  int queue_episodes = 10;
  AdrMeasure measure = AdrMeasure::success;
  float high_mark = 0.6F;
  float low_mark = 0.1F;

  template <class Visit>
  void settings(Visit&& visit) {
    constexpr float kMost = kMaxMagnitude;
    visit(Setting{"start", -kMost, kMost, "an easy task; by default it is searched for"}, start);
    visit(Setting{"step", 1e-5F, 1, "how far a bound moves, as a share of the box"}, step);
    visit(Setting{"boundary_probability", 0, 1, "probability that a task is pinned to a bound"},
          boundary_probability);
    visit(Setting{"queue_episodes", 1, kMaxCount, "results that a bound is judged on"},
          queue_episodes);
    visit(Setting{"measure", 0, 1, "what a result is", "success|return"}, measure);
    visit(Setting{"high_mark", -kMost, kMost, "mean result at which a bound widens"}, high_mark);
    visit(Setting{"low_mark", -kMost, kMost, "mean result at which it narrows"}, low_mark);
    success.settings(visit);
  }
};

struct AdrBuffers {
  struct Side {
    Cohorts running;
    Cohorts::Mean queue;
    float reach = 0.0F;  // From the start, in the box's own units.
  };

  Span<Side> sides;  // The low one of dimension 0, its high one, and so on.
  Span<float> start;
  Span<float> solved_centre;  // The mean of the scouts that have succeeded.

  constexpr AdrBuffers() = default;
  constexpr AdrBuffers(Arena& arena, const TeacherSize& size)
      : sides(arena.take<Side>(2 * size.dims)),
        start(arena.take<float>(size.dims)),
        solved_centre(arena.take<float>(size.dims)) {}
};

// A pinned lesson's origin is its side.
class AdrCore : public Rule<AdrConfig, AdrBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"adr", kBoxSpace};

  float low(int dim) const { return bound(2 * dim); }
  float high(int dim) const { return bound(2 * dim + 1); }

 protected:
  ~AdrCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_abandon(const Lesson& lesson, std::uint64_t number) override;
  void own_fields(Archive& archive) override;

 private:
  static constexpr int kScout = -2;

  bool is_side(int origin) const { return origin >= 0 && origin < memory_.sides.size(); }
  float step(int dim) const { return config_.step * (space().high[dim] - space().low[dim]); }
  float origin(int dim) const;
  float bound(int side) const;
  float scout_share() const;
  void add_solved_scout(const Task& task);
  void add_to_queue(int side, const Cohorts::Mean& results);
  void move(int side, float reach);
  void fields_of_format_1(Archive& archive);

  Config config_;
  Buffers memory_;
  float solved_scouts_ = 0.0F;
  bool judged_any_ = false;  // Whether a queue has ever filled.
  bool searching_ = false;   // For a start.
};

template <class Tasks>
using Adr = Owning<AdrCore, Tasks>;

}  // namespace rung
