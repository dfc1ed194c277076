// `adr`: Automatic Domain Randomization (Akkaya et al., 2019).
//
// Tasks are uniform inside bounds that start at one easy task. Some are pinned to one bound, and
// their results queue there. A full queue widens the bound if its mean is high, narrows it if it
// is low, and is emptied. A result that arrives after its bound has moved is not counted.
#pragma once

#include "rung/teach/storage.hpp"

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
    visit(Setting{"start", -kMost, kMost, "an easy task; by default the box's centre"}, start);
    visit(Setting{"step", 1e-5F, 1, "of a bound, as a share of the box"}, step);
    visit(Setting{"boundary_probability", 0, 1, "that a task is pinned to a bound"},
          boundary_probability);
    visit(Setting{"queue_episodes", 1, kMaxCount, "results that a bound is judged on"},
          queue_episodes);
    visit(Setting{"measure", 0, 1, "what a result is", "success|return"}, measure);
    visit(Setting{"high_mark", -kMost, kMost, "mean result above which a bound widens"}, high_mark);
    visit(Setting{"low_mark", -kMost, kMost, "mean result below which it narrows"}, low_mark);
  }
};

class AdrCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"adr", {/*discrete=*/false, true, false}};
  using Config = AdrConfig;

  float low(int dim) const { return bound(2 * dim); }
  float high(int dim) const { return bound(2 * dim + 1); }

 protected:
  // For each side: the low one of dimension 0, its high one, and so on.
  struct Buffers {
    Span<int> steps_out;
    Span<int> queued;
    Span<float> queue_sum;

    constexpr Buffers() = default;
    constexpr Buffers(Arena& arena, const TeacherSize& size)
        : steps_out(arena.take<int>(2 * size.dims)),
          queued(arena.take<int>(2 * size.dims)),
          queue_sum(arena.take<float>(2 * size.dims)) {}
  };

  ~AdrCore() = default;
  static Status check(const Config& config, const TaskSpace& space, const TeacherSize& size);
  void start(const Config& config, const Buffers& buffers);
  Lesson draw(Rng& rng) const override;
  void on_record(const Lesson& lesson, const Episode& episode) override;
  void own_fields(Archive& archive) override;

 private:
  float bound(int side) const;

  Config config_;
  Buffers memory_;
};

template <class Space>
using Adr = Owning<AdrCore, Space>;

}  // namespace rung
