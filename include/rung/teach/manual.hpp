// `manual`: a list of stages. A stage is left after its number of episodes, or when the success
// rate of a full window passes a mark; the last one is never left. Results of lessons from an
// earlier stage do not count towards the present one.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

struct ManualConfig : TeacherConfig {
  Numbers stage_tasks;
  Numbers stage_episodes;
  float promotion_success_rate = 0.0F;
  int window_episodes = 20;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"stage_tasks", 0, kMaxTasks, "the task of each stage"}, stage_tasks);
    visit(Setting{"stage_episodes", 0, kMaxCount,
                  "episodes after which each stage is left; 0 or no entry sets no limit"},
          stage_episodes);
    visit(Setting{"promotion_success_rate", 0, 1,
                  "success rate at which a stage is left early; 0 turns this off"},
          promotion_success_rate);
    visit(Setting{"window_episodes", 1, kMaxCount, "episodes that the success rate is taken over"},
          window_episodes);
  }
};

// Its capacity is the longest window.
class ManualCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"manual", kFiniteSpaces, {}, 256};
  using Config = ManualConfig;

  int stage() const { return stage_; }

 protected:
  struct Buffers {
    Span<std::uint8_t> window;
    constexpr Buffers(Arena& arena, const TeacherSize& size)
        : window(arena.take<std::uint8_t>(size.capacity)) {}
  };

  ~ManualCore() = default;
  static Status check(const Config& config, const TaskSpace& space, const TeacherSize& size);
  void start(const Config& config, const Buffers& buffers);
  void weigh(Span<float> weights) const override;
  Lesson draw(Rng& rng) const override;
  void on_record(const Lesson& lesson, const Episode& episode) override;
  void own_fields(Archive& archive) override;

 private:
  int stage_task() const { return static_cast<int>(config_.stage_tasks[stage_]); }
  bool stage_finished() const;

  Config config_;
  Span<std::uint8_t> window_;
  int stage_ = 0;
  std::uint64_t stage_episodes_ = 0;
};

template <class Space, int LongestWindow = ManualCore::kTraits.default_capacity>
using Manual = Owning<ManualCore, Space, LongestWindow>;

}  // namespace rung
