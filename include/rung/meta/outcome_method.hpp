// Makes mmacl's model of outcomes, which learns which of a few tasks helps which. Each generation
// fits the LSTM to all lifetimes so far, and tunes the rules on lifetimes that it imagines. After
// `live_after` lifetimes the LSTM is frozen, and real lifetimes go on tuning the rules.
#pragma once

#include "rung/meta/imagination.hpp"
#include "rung/meta/live_tuning.hpp"
#include "rung/meta/outcome_objective.hpp"

namespace rung {

class OutcomeMethod;

struct OutcomeMethodConfig : FitConfig {
  using Shape = OutcomeShape;
  using Trainer = OutcomeMethod;
  static constexpr bool kNeedsTarget = false;

  CostUnit cost = CostUnit::steps;
  RuleInputs rule_inputs = RuleInputs::predictions;
  float rule_noise = 0.5F;
  ImaginationConfig imagination;
  int live_after = 300;
  LiveConfig live;

  template <class Visit>
  void settings(Visit&& visit, MetaUse use) {
    FitConfig::settings(visit, use);
    if (use != MetaUse::fit) {
      visit(Setting{"rule_noise", 1e-3F, 10, "sd of the noise that lifetimes explore rules with"},
            rule_noise);
    }
    if (use == MetaUse::collect) return;
    visit(kCostSetting, cost);
    visit(kRuleInputsSetting, rule_inputs);
    imagination.settings(visit);
    if (use == MetaUse::fit) return;
    visit(Setting{"live_after", 0, kMaxCount, "lifetimes after which real ones tune the rule"},
          live_after);
    live.settings(visit);
  }

  Status check(int lifetimes) const;
  void plan(Assignment& assignment, const Model& model, bool trained) const;
};

class OutcomeMethod final : public MetaMethod {
 public:
  OutcomeMethod(Arena& arena, const OutcomeMethodConfig& config, const SpaceShape& space);

  void start(const TaskSpace& space, Rng& rng) override;
  Model model() const override { return {layout_.shape, weights_}; }
  int batch_size(const MetaProgress& progress) const override;
  bool mirrors(const MetaProgress& progress, int index) const override;
  void vary(const MetaProgress& progress, Assignment& assignment) const override;
  Status tell(const Assignment& asked, const LifetimeRecord& record) override;
  Status update(const MetaProgress& progress, Rng& rng, Workers& workers) override;
  Status check_evidence() const override;
  int remembered() const override { return replay_.lifetimes(); }
  void fields(Archive& archive) override;
  void fields_of_format_1(Archive& archive, const Format1& stored) override;

 private:
  bool is_live(const MetaProgress& progress) const {
    return !progress.from_logs && progress.done >= config_.live_after;
  }

  OutcomeMethodConfig config_;
  OutcomeModel layout_;
  TaskSpace space_;
  Span<float> weights_;
  Replay replay_;
  SequenceFit fit_;
  Imagination imagination_;
  LiveTuning live_;
  int tick_episodes_;  // The first lifetime sets it, and the next update gives it to the model.
  bool any_solved_ = false;
};

}  // namespace rung
