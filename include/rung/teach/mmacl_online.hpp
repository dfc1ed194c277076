// `mmacl-online`: MM-ACL with no context and no meta-training, which the paper notes is a bandit.
//
// The model is one number for each task: a running average of how much the target's return
// changed over a hold of it. Nothing else measures that return here, so after each hold the
// teacher asks for a few episodes of the target. They are ordinary lessons, and count as cost.
#pragma once

#include "rung/teach/cohorts.hpp"
#include "rung/teach/holding.hpp"

namespace rung {

struct MmAclOnlineConfig : HoldingConfig {
  int validation_episodes = 4;
  float rate = 0.1F;
  float exploration = 0.2F;

  template <class Visit>
  void settings(Visit&& visit) {
    HoldingConfig::settings(visit);
    visit(Setting{"validation_episodes", 1, kMaxCount, "episodes of the target after each hold"},
          validation_episodes);
    visit(Setting{"rate", 1e-6F, 1, "weight of the newest change in a task's progress"}, rate);
    visit(Setting{"exploration", 0, 1, "probability of a uniform choice"}, exploration);
  }
};

struct MmAclOnlineBuffers {
  Span<float> progress;
  constexpr MmAclOnlineBuffers(Arena& arena, const TeacherSize& size)
      : progress(arena.take<float>(size.tasks)) {}
};

class MmAclOnlineCore : public Rule<MmAclOnlineConfig, MmAclOnlineBuffers, HoldingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"mmacl-online", kFiniteSpaces, kNeedsTarget};

  Span<const float> progress() const { return progress_; }

 protected:
  ~MmAclOnlineCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson choose() override;
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_abandon(const Lesson& lesson, std::uint64_t number) override;
  Status on_update(const Report& report) override;
  void on_allow(int task) override;
  void on_aim() override;
  void own_fields(Archive& archive) override;
  void on_load() override;

 private:
  static constexpr int kNone = -1;

  // A trial of the target lasts until the update that follows its last episode.
  bool in_trial() const {
    return judged_task_ != kNone || returns_.count >= config_.validation_episodes;
  }
  void add_returns(const Cohorts::Mean& returns);
  void end_trial();
  void set_weights();

  Config config_;
  Span<float> progress_;
  Cohorts running_;
  Cohorts::Mean returns_;    // Of this trial.
  int judged_task_ = kNone;  // Until the trial has its result.
  bool has_baseline_ = false;
  float baseline_ = 0.0F;  // The target's return in the trial before.
};

template <class Tasks>
using MmAclOnline = Owning<MmAclOnlineCore, Tasks>;

}  // namespace rung
