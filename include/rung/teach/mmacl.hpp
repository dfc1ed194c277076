// `mmacl`: our MM-ACL, and the default teacher. Like the paper's, it teaches from a recurrent model
// that was fitted across lifetimes, and costs no extra episodes. Unlike it, it mixes tasks inside
// each update, by a rule that was tuned for the steps that a whole lifetime takes.
//
// Without a model it takes the general one (scorer.hpp), which teaches any problem from its first
// run. Meta-training makes a model for one problem: the general one specialised, or for a few tasks
// a model of which helps which (outcome_model.hpp).
#pragma once

#include "rung/teach/general_mixer.hpp"
#include "rung/teach/outcome_mixer.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

struct MmAclConfig : TeacherConfig {
  const Model* model = nullptr;  // Its weights must outlive the teacher.
  float exploration = 0.0F;
  bool spread = true;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(
        Setting{"exploration", 0, 10, "sd of noise on an outcome model's rule, for meta-training"},
        exploration);
    visit(Setting{"spread", 0, 1, "draws evenly, so that each update holds the whole mixture"},
          spread);
    success.settings(visit);
  }
};

// Room for whichever mixer the model needs.
struct MmAclBuffers {
  template <class Kind>
  struct Layout {
    Span<Kind> mixer;
    typename Kind::Buffers buffers;

    template <class... Sizes>
    constexpr explicit Layout(Arena& arena, const Sizes&... sizes)
        : mixer(arena.take<Kind>(1)), buffers(arena, sizes...) {}
  };

  Memory room;

  constexpr MmAclBuffers(Arena& arena, const TeacherSize& size)
      : room(arena.block(std::max(bytes_for<Layout<GeneralMixer>>(size),
                                  bytes_for<Layout<OutcomeMixer>>(
                                      size, std::min(size.capacity, kMaxModelUnits))) -
                         Arena().bytes())) {}
};

// Its capacity is the most LSTM units that a model of outcomes may have.
class MmAclCore : public Rule<MmAclConfig, MmAclBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"mmacl", kAnySpace, {}, kDefaultModelUnits};

  // Null under a model of outcomes.
  const GeneralMixer* general() const {
    return is_general_ ? static_cast<const GeneralMixer*>(mixer_) : nullptr;
  }

 protected:
  ~MmAclCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  void on_start() override { mixer_->begin(rng()); }
  Lesson draw(Rng& rng) const override { return mixer_->draw(rng.uniform(), rng); }
  Lesson issue() override;
  void weigh(Span<float> weights) const override { mixer_->weigh(weights); }
  void on_record(const Lesson& lesson, const Result& result) override {
    mixer_->on_record(lesson, result, rng());
  }
  Status on_update(const Report& report) override;
  void on_allow(int task) override { mixer_->on_allow(task); }
  void on_confine() override { mixer_->on_goals(); }
  Status check_aim(const Task* target) const override { return mixer_->check_aim(target); }
  void on_aim() override { mixer_->on_goals(); }
  void on_load() override { mixer_->on_goals(); }
  void own_fields(Archive& archive) override;

 private:
  Mixer* mixer_ = nullptr;
  EvenPoints points_;
  bool spread_ = false;
  bool is_general_ = false;
};

template <class Tasks, int MostUnits = kDefaultModelUnits, int OpenLessons = kDefaultOpenLessons>
using MmAcl = Owning<MmAclCore, Tasks, MostUnits, OpenLessons>;

}  // namespace rung
