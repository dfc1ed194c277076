// Specialises mmacl's general model to one problem, in any space, from success or return alone.
// Every lifetime adds to a survey of the tasks. After the first generation they run in mirrored
// pairs, which also set a few dials on the general rule.
#pragma once

#include "rung/meta/dials.hpp"
#include "rung/meta/lifetime_cost.hpp"
#include "rung/meta/meta_method.hpp"
#include "rung/meta/surveyor.hpp"

namespace rung {

class SpecialisingMethod;

struct SpecialisingConfig {
  using Shape = GeneralShape;
  using Trainer = SpecialisingMethod;
  static constexpr bool kNeedsTarget = false;

  CostUnit cost = CostUnit::steps;
  int generation_lifetimes = kDefaultGeneration;

  template <class Visit>
  void settings(Visit&& visit, MetaUse use) {
    if (use == MetaUse::meta_train) visit(kGenerationSetting, generation_lifetimes);
    if (use != MetaUse::collect) visit(kCostSetting, cost);
  }

  static Status check(int /*lifetimes*/) { return {}; }
  static void plan(Assignment& assignment, const Model& /*model*/, bool /*trained*/) {
    assignment.stop_when_solved = true;
  }
};

class SpecialisingMethod final : public MetaMethod {
 public:
  SpecialisingMethod(Arena& arena, const SpecialisingConfig& config, const SpaceShape& space);

  void start(const TaskSpace& space, Rng& rng) override;
  Model model() const override { return {shape_, weights_}; }
  int batch_size(const MetaProgress& progress) const override {
    return generation_ - progress.done % generation_;
  }
  bool mirrors(const MetaProgress& progress, int index) const override {
    return is_live(progress) && (progress.done + index) % 2 == 1;
  }
  void vary(const MetaProgress& progress, Assignment& assignment) const override;
  void perturb(const WeightNoise& noise, Span<float> weights) const override;
  Status tell(const Assignment& asked, const LifetimeRecord& record) override;
  Status update(const MetaProgress& progress, Rng& rng, Workers& workers) override;
  int remembered() const override { return surveyor_.lifetimes(); }
  void fields(Archive& archive) override;

 private:
  bool is_live(const MetaProgress& progress) const {
    return !progress.from_logs && progress.done >= generation_;
  }

  CostUnit cost_;
  int generation_;  // Even, so that no pair lies across two.
  GeneralShape shape_;
  Span<float> weights_;
  Surveyor surveyor_;
  DialSearch search_;
  LifetimeCost first_of_pair_;
};

}  // namespace rung
