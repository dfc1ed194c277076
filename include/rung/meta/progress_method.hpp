// Makes mmacl-paper's model of progress, by the paper's Algorithm 1. Lifetimes try random tasks
// before and after each hold, and each generation fits the model to the gains so far.
#pragma once

#include "rung/meta/progress_objective.hpp"

namespace rung {

class ProgressMethod;

struct ProgressMethodConfig : FitConfig {
  using Shape = ProgressShape;
  using Trainer = ProgressMethod;
  static constexpr bool kNeedsTarget = true;

  Context context = Context::losses;
  int hold_updates = 4;
  int validation_tasks = 4;
  int validation_episodes = 8;
  float exploration = 0.2F;

  template <class Visit>
  void settings(Visit&& visit, MetaUse use) {
    FitConfig::settings(visit, use);
    visit(kContextSetting, context);
    visit(kModelHoldSetting, hold_updates);
    visit(Setting{"validation_tasks", 1, Validation::kMostTasks, "tasks tried around each hold"},
          validation_tasks);
    if (use == MetaUse::fit) return;
    visit(Setting{"validation_episodes", 1, 1024, "episodes in each such try"},
          validation_episodes);
    visit(Setting{"exploration", 0, 1, "probability of an exploring choice under a trained model"},
          exploration);
  }

  Status check(int lifetimes) const;
  void plan(Assignment& assignment, const Model& model, bool trained) const;
};

class ProgressMethod final : public MetaMethod {
 public:
  ProgressMethod(Arena& arena, const ProgressMethodConfig& config, const SpaceShape& space);

  void start(const TaskSpace& space, Rng& rng) override;
  Model model() const override { return {shape_, weights_}; }
  int batch_size(const MetaProgress& /*progress*/) const override {
    return config_.generation_lifetimes;
  }
  Status tell(const Assignment& asked, const LifetimeRecord& record) override;
  Status update(const MetaProgress& progress, Rng& rng, Workers& workers) override;
  int remembered() const override { return replay_.lifetimes(); }
  void fields(Archive& archive) override;
  void fields_of_format_1(Archive& archive, const Format1& stored) override;

 private:
  ProgressObjective objective() const { return {shape_, config_.validation_tasks}; }
  FitSize fit_size() const { return ProgressObjective::size(shape_, config_.validation_tasks); }

  ProgressMethodConfig config_;
  ProgressShape shape_;
  TaskSpace space_;
  Span<float> weights_;
  Replay replay_;
  SequenceFit fit_;
};

}  // namespace rung
