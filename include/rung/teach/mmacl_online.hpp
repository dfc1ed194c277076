// `mmacl-online`: MM-ACL with no context and no meta-training, which the paper notes is a bandit.
//
// The model is one number for each task: a running average of how much the target's return
// changed over a hold of it. Nothing else measures that return here, so after each hold the
// teacher asks for a few episodes of the target. They are ordinary lessons, and count as cost.
#pragma once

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

class MmAclOnlineCore : public HoldingTeacher {
 public:
  static constexpr TeacherTraits kTraits{"mmacl-online", kFiniteSpaces, {/*target=*/true}};
  using Config = MmAclOnlineConfig;

  Span<const float> progress() const { return progress_; }

 protected:
  struct Buffers {
    Span<float> progress;
    constexpr Buffers(Arena& arena, const TeacherSize& size)
        : progress(arena.take<float>(size.tasks)) {}
  };

  ~MmAclOnlineCore() = default;
  void start(const Config& config, const Buffers& buffers);
  void weigh(Span<float> weights) const override;
  void on_record(const Lesson& lesson, const Episode& episode) override;
  Status on_update(const Report& report) override;
  void on_operator_change() override;
  void own_fields(Archive& archive) override;

 private:
  static constexpr int kNone = -1;

  Config config_;
  Span<float> progress_;
  int judged_task_ = kNone;  // While the target is being tried.
  int results_ = 0;
  float return_sum_ = 0.0F;
  bool has_baseline_ = false;
  float baseline_ = 0.0F;
};

template <class Space>
using MmAclOnline = Owning<MmAclOnlineCore, Space>;

}  // namespace rung
