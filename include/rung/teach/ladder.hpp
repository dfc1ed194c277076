// `ladder`: the terrain curriculum of legged_gym and Isaac Lab (Rudin et al., 2021).
//
// Each environment is a climber with a fixed kind of task and a level of its own. It goes up one
// level after a success and down one after a failure. Past the top it goes to a random level.
// A lesson carries its climber, and between lessons climbers are only counted, by kind and level,
// so memory does not grow with their number. There is always one of each kind, even with a single
// environment.
//
// With `grid`, the tasks themselves are the kinds and levels, as terrain is. Otherwise a kind's
// levels lie on the line from an easy task to a sample of the aim, which is drawn anew whenever a
// climber passes the top. Unless it is given an easy task, it first tries random ones, and each
// kind starts from one that went well.
#pragma once

#include "rung/teach/spatial.hpp"

namespace rung {

struct LadderConfig : TeacherConfig {
  static constexpr int kMostLevels = 32;

  int levels = 10;
  bool grid = false;
  Numbers easy;
  float first_levels = 0.6F;
  float promote = 0.5F;
  float demote = 0.5F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"levels", 2, kMostLevels, "of each kind"}, levels);
    visit(Setting{"grid", 0, 1, "task number kind * levels + level is that kind at that level"},
          grid);
    visit(kEasySetting, easy);
    visit(Setting{"first_levels", 0, 1, "share of the levels that climbers start on"},
          first_levels);
    visit(Setting{"promote", 0, 1, "success from which a climber goes up"}, promote);
    visit(Setting{"demote", 0, 1, "success below which it goes down"}, demote);
    success.settings(visit);
  }
};

struct LadderBuffers {
  Span<int> waiting;  // Climbers between lessons, by kind and then level.
  Span<int> tasks;    // In a finite space, the task of each kind and level.
  TaskSamples tops;   // Each kind's sample of the aim.
  EasySearch easy;

  constexpr LadderBuffers() = default;
  constexpr LadderBuffers(Arena& arena, const TeacherSize& size)
      : waiting(arena.take<int>(size.capacity * LadderConfig::kMostLevels)),
        tasks(arena.take<int>(size.finite() ? size.capacity * LadderConfig::kMostLevels : 0)),
        tops(arena, size.capacity, size),
        easy(arena, size.capacity, size) {}
};

// Its capacity is the number of kinds, or with `grid` the most.
class LadderCore : public Rule<LadderConfig, LadderBuffers, SpatialTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"ladder", kAnySpace, {}, 20, Drawing::own};

 protected:
  ~LadderCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  void on_start() override;
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  void weigh(Span<float> weights) const override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_abandon(const Lesson& lesson, std::uint64_t number) override;
  void on_aim() override;
  void on_load() override;
  void own_fields(Archive& archive) override;

 private:
  // A rung is a kind and a level, as kind * levels + level. A lesson's origin is its rung.
  int rungs() const { return kinds_ * config_.levels; }
  bool is_rung(int origin) const { return origin >= 0 && origin < rungs(); }
  bool seeks_easy() const { return !config_.grid && config_.easy.empty(); }
  bool trying() const { return seeks_easy() && !memory_.easy.done(); }
  int waiting() const;
  // `part` of the way from that level to the next.
  UnitPoint point_on(int rung, float part) const;
  // With `rng`, anywhere in a box from that level up to the next.
  Task task_near(int rung, Rng* rng) const;
  // Of a finite space.
  int task_on(int rung) const;
  void lay_rungs(int kind);
  void lay_all_rungs();
  void wait_on(int rung);
  void add_climber();
  void climb(int rung, float success);

  Config config_;
  Buffers memory_;
  int kinds_ = 0;
  int next_kind_ = 0;
};

template <class Tasks, int Kinds = LadderCore::kTraits.default_capacity>
using Ladder = Owning<LadderCore, Tasks, Kinds>;

}  // namespace rung
