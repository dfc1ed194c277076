#include "rung/teach/model.hpp"

#include "rung/core/finite.hpp"
#include "rung/teach/outcome_model.hpp"
#include "rung/teach/progress_model.hpp"

namespace rung {

Status ModelShape::check() const {
  RUNG_TRY(space.check());
  RUNG_TRY(require(units >= 2 && units <= kMaxModelUnits, Code::out_of_range,
                   "the model's number of units"));
  const int longest = method == Method::mmacl ? kLongestModelPeriod : kLongestModelHold;
  return require(period >= 1 && period <= longest, Code::out_of_range, "the model's period");
}

int ModelShape::weight_count() const {
  return method == Method::mmacl ? OutcomeModel(*this).end() : ProgressModel(*this).end();
}

void ModelShape::fields(Archive& archive) {
  archive.label("model shape");
  archive.field(method, Method::mmacl_paper);
  archive.field(space.kind, SpaceKind::instances);
  archive.field(space.tasks, 0, kMaxTasks);
  archive.field(space.dims, 0, kMaxTaskDims);
  archive.field(context, Context::trajectories);
  archive.field(units, 2, kMaxModelUnits);
  archive.field(period, 1, kLongestModelPeriod);
  archive.field(rule_inputs, RuleInputs::rates_alone);
}

Status Model::check() const {
  RUNG_TRY(shape.check());
  RUNG_TRY(require(weights.size() == shape.weight_count(), Code::wrong_size,
                   "the model's list of weights"));
  return require(all_usable(weights), Code::not_finite, "a weight of the model");
}

Status Model::check_use(const Model* model, Method method, const SpaceShape& space,
                        int most_units) {
  RUNG_TRY(require(model != nullptr, Code::missing, "the teacher's model"));
  RUNG_TRY(model->check());
  RUNG_TRY(require(model->shape.method == method, Code::unsupported,
                   "a model made for another teacher"));
  const SpaceShape& made_for = model->shape.space;
  // Only counts that a weight depends on must agree: another set of instances will do.
  const bool by_context = method == Method::mmacl
                              ? !TaskGroups::one_each(made_for) && !TaskGroups::one_each(space)
                              : true;
  const bool same_tasks = made_for.kind == space.kind && made_for.tasks == space.tasks;
  RUNG_TRY(require(made_for.dims == space.dims && (same_tasks || (space.dims > 0 && by_context)),
                   Code::unsupported, "a model made for another task space"));
  return require(model->shape.units <= most_units, Code::too_small,
                 "the teacher's capacity for this model's units");
}

void Model::identify(Archive& archive) const {
  archive.shape(static_cast<int>(shape.context));
  archive.shape(shape.period);
  archive.shape(static_cast<int>(shape.rule_inputs));
  for (const float weight : weights) archive.shape(static_cast<int>(float_bits(weight)));
}

}  // namespace rung
