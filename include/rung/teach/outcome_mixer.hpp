// mmacl under a model of outcomes, which outcome_model.hpp describes. Such a model belongs to one
// set of tasks, and knows which of them helps which.
#pragma once

#include "rung/teach/mixer.hpp"
#include "rung/teach/outcome_model.hpp"

namespace rung {

class OutcomeMixer final : public Mixer {
 public:
  struct Options {
    float exploration = 0.0F;  // The sd of the noise on the rule, which the seed draws.
    std::uint64_t seed = 0;
    bool reads_returns = false;
  };

  struct Buffers {
    Span<float> state;
    Span<float> scratch;  // For the model, and then for a copy of the rule.
    Span<float> outcomes, rates, predictions;
    Span<float> chances;       // Of each group.
    Span<float> sizes;         // Each group's allowed tasks; in a box, 1 if any is.
    Span<std::uint8_t> group;  // Of each task of a finite space.

    constexpr Buffers() = default;
    constexpr Buffers(Arena& arena, const SpaceShape& shape, int units)
        : Buffers(arena, OutcomeModel({shape, units})) {}
    constexpr Buffers(Arena& arena, const OutcomeModel& layout)
        : state(arena.take<float>(layout.memory.state_size())),
          scratch(arena.take<float>(std::max(layout.scratch_floats(1), layout.rules.rows))),
          outcomes(arena.take<float>(2 * layout.groups)),
          rates(arena.take<float>(layout.groups)),
          predictions(arena.take<float>(layout.groups)),
          chances(arena.take<float>(layout.groups)),
          sizes(arena.take<float>(layout.groups)),
          group(arena.take<std::uint8_t>(layout.shape.space.tasks)) {}
  };

  // Refuses a model that has no rule for the target, or for having none if `target` is null.
  static Status check(const Model& model, const TaskSpace& space, const Task* target,
                      float exploration);
  // The teacher, its tree and the model's weights must outlive it.
  void start(const Teacher& teacher, const SumTree& weights, const Model& model,
             const Options& options, const Buffers& buffers);

  void begin(Rng& rng) override;
  Lesson draw(float point, Rng& rng) const override;
  void weigh(Span<float> weights) const override;
  void on_record(const Lesson& lesson, const Result& result, Rng& rng) override;
  void on_allow(int task) override;
  Status check_aim(const Task* target) const override;
  void on_goals() override;
  void fields(Archive& archive, EvenPoints& points) override;

 private:
  Lesson draw_in_box(float point, Rng& rng) const;
  // The part of a cell's side that the operator's limits leave.
  std::array<float, 2> side(int cell, int dim) const;
  // The space, with the bounds that the model cuts into cells.
  TaskSpace scaled_space() const;
  int group_in_box(const Task& task) const;
  Model model() const { return {layout_.shape, weights_}; }
  void measure_groups();
  void tick();
  void mix();

  const Teacher* teacher_ = nullptr;
  const SumTree* task_weights_ = nullptr;
  OutcomeModel layout_;
  Span<const float> weights_;
  Buffers memory_;
  std::uint64_t seed_ = 0;
  std::uint32_t model_checksum_ = 0;
  float exploration_ = 0.0F;
  int rule_ = 0;
  int episodes_in_tick_ = 0;
  bool reads_returns_ = false;
  bool target_is_a_group_ = false;
};

}  // namespace rung
