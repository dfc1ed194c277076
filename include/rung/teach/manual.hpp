// `manual`: a list of stages. A stage is left after its number of episodes or steps, or when a full
// window of its episodes reaches a success rate or a mean return. The last one is never left
// forwards. Results of lessons from another stage do not count towards the present one.
//
// With return alone, the success rate is the scaled return. The best return so far always scales
// to 1, so promotion then also waits for the return to stop rising.
#pragma once

#include "rung/teach/cohorts.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

struct ManualConfig : TeacherConfig {
  Numbers stage_tasks;
  Numbers stage_episodes;
  float promotion_success_rate = 0.0F;
  int window_episodes = 20;
  Numbers stage_steps;
  Numbers stage_returns;
  float demotion_success_rate = 0.0F;
  float earlier_share = 0.0F;
  int first_stage = 0;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"stage_tasks", 0, kMaxTasks, "the task of each stage"}, stage_tasks);
    visit(Setting{"stage_episodes", 0, kMaxCount,
                  "episodes after which each stage is left; 0 or no entry sets no limit"},
          stage_episodes);
    visit(Setting{"stage_steps", 0, kMaxMagnitude,
                  "steps after which each stage is left; 0 or no entry sets no limit"},
          stage_steps);
    visit(Setting{"stage_returns", -kMaxMagnitude, kMaxMagnitude,
                  "mean return at which each stage is left; no entry sets none"},
          stage_returns);
    visit(Setting{"promotion_success_rate", 0, 1,
                  "success rate at which a stage is left; 0 turns this off"},
          promotion_success_rate);
    visit(Setting{"demotion_success_rate", 0, 1,
                  "success rate below which the stage before comes back; 0 turns this off"},
          demotion_success_rate);
    visit(Setting{"window_episodes", 1, kMaxCount, "episodes that a rate or mean is taken over"},
          window_episodes);
    visit(Setting{"earlier_share", 0, 0.99F, "share of the lessons that go to earlier stages"},
          earlier_share);
    visit(Setting{"first_stage", 0, kMaxTaskDims - 1, "the stage to start in, from 0"},
          first_stage);
    success.settings(visit);
  }
};

// The latest results of the present stage.
struct ManualBuffers {
  Span<std::uint8_t> successes;  // 255 stands for 1.
  Span<float> returns;

  constexpr ManualBuffers() = default;
  constexpr ManualBuffers(Arena& arena, const TeacherSize& size)
      : successes(arena.take<std::uint8_t>(size.capacity)),
        returns(arena.take<float>(size.capacity)) {}
};

// Its capacity is the longest window.
class ManualCore : public Rule<ManualConfig, ManualBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"manual", kFiniteSpaces, {}, 256};

  int stage() const { return stage_; }

 protected:
  ~ManualCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_abandon(const Lesson& lesson, std::uint64_t number) override;
  void own_fields(Archive& archive) override;
  void on_load() override;

 private:
  int task_of(int stage) const { return static_cast<int>(config_.stage_tasks[stage]); }
  bool is_judged(const Lesson& lesson) const {
    return lesson.origin == stage_ && lesson.task.index == task_of(stage_);
  }
  void enter(int stage);
  void weigh_stages();
  void add_to_window(const Cohorts::Mean& successes, const Cohorts::Mean& returns);
  // The mean of `count` returns in a full window, from the `first` oldest on.
  float mean_return(int first, int count) const;
  bool limit_reached() const;
  // 1 to go on, -1 to go back, and 0 to stay.
  int verdict() const;
  void fields_of_format_1(Archive& archive);

  Config config_;
  Buffers window_;
  Cohorts running_successes_;
  Cohorts running_returns_;
  std::uint64_t episodes_ = 0;  // In this stage, as are the next two.
  std::uint64_t steps_ = 0;
  std::uint64_t judged_ = 0;  // Results that have entered the window.
  int stage_ = 0;
};

template <class Tasks, int LongestWindow = ManualCore::kTraits.default_capacity>
using Manual = Owning<ManualCore, Tasks, LongestWindow>;

}  // namespace rung
