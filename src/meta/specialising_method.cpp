#include "rung/meta/specialising_method.hpp"

#include "rung/core/finite.hpp"

namespace rung {

SpecialisingMethod::SpecialisingMethod(Arena& arena, const SpecialisingConfig& config,
                                       const SpaceShape& space)
    : cost_(config.cost),
      generation_(config.generation_lifetimes + config.generation_lifetimes % 2),
      shape_{space},
      weights_(arena.take<float>(shape_.size().with_frame())),
      surveyor_(arena, space),
      search_(!GeneralMixer::scores_each_task(space)) {}

void SpecialisingMethod::start(const TaskSpace& space, Rng& /*rng*/) {
  surveyor_.start(space);
  weights_.first(Scorer::kWeights).copy_from(Scorer::general_weights());
  if (shape_.surveyed()) write_frame(shape_.size(), {}, space, weights_);
}

void SpecialisingMethod::vary(const MetaProgress& progress, Assignment& assignment) const {
  if (is_live(progress)) assignment.noise.sd = 1.0F;
}

void SpecialisingMethod::perturb(const WeightNoise& noise, Span<float> weights) const {
  if (noise.any()) turn_dials(search_.trial(noise), weights);
}

Status SpecialisingMethod::tell(const Assignment& asked, const LifetimeRecord& record) {
  RUNG_TRY(require(count_events(record.until_solved(), EventKind::episode) > 0, Code::missing,
                   "a training episode in a lifetime"));
  surveyor_.add(record);
  const LifetimeCost cost = LifetimeCost::of(record, cost_);
  // A pair that was never solved does not say which side is better.
  if (asked.noise.any() && asked.noise.mirrored && (cost.solved || first_of_pair_.solved))
    search_.credit(asked.noise, log_cost_ratio(cost, first_of_pair_));
  first_of_pair_ = cost;
  return {};
}

Status SpecialisingMethod::update(const MetaProgress& progress, Rng& /*rng*/,
                                  Workers& /*workers*/) {
  const bool whole = (progress.done + progress.told) % generation_ == 0;
  if (surveyor_.lifetimes() == 0 || !(whole || progress.from_logs || progress.ends_run()))
    return {};
  search_.settle();
  weights_.first(Scorer::kWeights).copy_from(Scorer::general_weights());
  turn_dials(search_.best(), weights_);
  if (shape_.surveyed())
    surveyor_.write(weights_.slice(Scorer::kWeights, GeneralMixer::survey_floats(shape_.space)));
  return {};
}

void SpecialisingMethod::fields(Archive& archive) {
  archive.depends_on("cost", cost_);
  archive.depends_on("generation_lifetimes", generation_);
  archive.depends_on("the general model", Scorer::general_weights());
  archive.array(weights_, -kMaxMagnitude, kMaxMagnitude);
  surveyor_.fields(archive);
  search_.fields(archive);
  archive.expect(archive.field(first_of_pair_.spent) >= 1.0F);
  archive.field(first_of_pair_.solved);
}

}  // namespace rung
