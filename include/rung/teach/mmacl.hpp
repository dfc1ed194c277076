// `mmacl`: our MM-ACL. Like the paper's, it carries a recurrent model of learning progress that
// was fitted across lifetimes, and costs no extra episodes. Unlike it, it mixes tasks inside each
// update, by a rule that was tuned for the time that a whole lifetime takes. It needs only the
// success of each training episode. outcome_model.hpp has the method; MetaTrainer makes the model.
#pragma once

#include "rung/teach/outcome_model.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

struct MmAclConfig : TeacherConfig {
  const Model* model = nullptr;  // Its weights must outlive the teacher.
  float exploration = 0.0F;
  bool spread = true;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"exploration", 0, 10, "sd of noise on the rule; 0 when deployed"}, exploration);
    visit(Setting{"spread", 0, 1, "draws evenly, so that each update holds the whole mixture"},
          spread);
    success.settings(visit);
  }
};

struct MmAclBuffers {
  Span<float> state, scratch, rule;
  Span<float> outcomes, rates, predictions;
  Span<float> chances;       // Of each group.
  Span<float> sizes;         // Each group's allowed tasks; in a box, 1 if any is.
  Span<std::uint8_t> group;  // Of each task of a finite space.

  constexpr MmAclBuffers() = default;
  constexpr MmAclBuffers(Arena& arena, const TeacherSize& size)
      : MmAclBuffers(arena, OutcomeModel({size, std::min(size.capacity, kMaxModelUnits)})) {}
  constexpr MmAclBuffers(Arena& arena, const OutcomeModel& layout)
      : state(arena.take<float>(layout.memory.state_size())),
        scratch(arena.take<float>(layout.scratch_floats(1))),
        rule(arena.take<float>(layout.rules.rows)),
        outcomes(arena.take<float>(2 * layout.groups)),
        rates(arena.take<float>(layout.groups)),
        predictions(arena.take<float>(layout.groups)),
        chances(arena.take<float>(layout.groups)),
        sizes(arena.take<float>(layout.groups)),
        group(arena.take<std::uint8_t>(layout.shape.space.tasks)) {}
};

// Its capacity is the most LSTM units that a model may have.
class MmAclCore : public Rule<MmAclConfig, MmAclBuffers> {
 public:
  static constexpr TeacherTraits kTraits{"mmacl", kAnySpace, {}, kDefaultModelUnits};

  // The model's chance of success for each group of tasks.
  Span<const float> predictions() const { return memory_.predictions; }

 protected:
  ~MmAclCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  void on_start() override {
    measure_groups();
    tick();
  }
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_allow(int task) override;
  void on_confine() override { regroup(); }
  Status check_aim(const Task* target) const override;
  void on_aim() override { regroup(); }
  void on_load() override { regroup(); }
  void own_fields(Archive& archive) override;

 private:
  Lesson draw_in_box(float point, Rng& rng) const;
  // The part of a cell's side that the operator's limits leave.
  std::array<float, 2> side(int cell, int dim) const;
  // The space, with the bounds that the model cuts into cells.
  TaskSpace scaled_space() const;
  int group_in_box(const Task& task) const;
  Model model() const { return {layout_.shape, weights_}; }
  void measure_groups();
  void regroup();
  void tick();
  void mix();

  OutcomeModel layout_;
  Span<const float> weights_;
  std::uint32_t model_checksum_ = 0;
  Buffers memory_;
  float exploration_ = 0.0F;
  std::uint64_t seed_ = 0;
  int episodes_in_tick_ = 0;
  EvenPoints points_;
  bool spread_ = false;
  bool reads_returns_ = false;
  bool target_is_a_group_ = false;
};

template <class Space, int MostUnits = kDefaultModelUnits, int OpenLessons = kDefaultOpenLessons>
using MmAcl = Owning<MmAclCore, Space, MostUnits, OpenLessons>;

}  // namespace rung
