#include "rung/meta/progress_method.hpp"

namespace rung {

Status ProgressMethodConfig::check(int /*lifetimes*/) const {
  // The model would keep its random weights.
  return require(fit_epochs > 0.0F && fit_learning_rate > 0.0F, Code::out_of_range,
                 "fit_epochs or fit_learning_rate");
}

void ProgressMethodConfig::plan(Assignment& assignment, const Model& model, bool trained) const {
  assignment.exploration = trained ? exploration : 1.0F;
  assignment.validation = {validation_tasks, validation_episodes,
                           model.shape.as<ProgressShape>()->hold_updates};
}

ProgressMethod::ProgressMethod(Arena& arena, const ProgressMethodConfig& config,
                               const SpaceShape& space)
    : config_(config),
      shape_{space, config.units, config.hold_updates, config.context},
      weights_(arena.take<float>(shape_.size().with_frame())),
      replay_(arena, fit_size().row_floats, config.replay_megabytes),
      fit_(arena, fit_size()) {}

void ProgressMethod::start(const TaskSpace& space, Rng& rng) {
  space_ = space;
  ProgressModel(shape_).initialise(space, weights_, rng);
}

Status ProgressMethod::tell(const Assignment& /*asked*/, const LifetimeRecord& record) {
  return objective().remember(record, space_, weights_, replay_);
}

Status ProgressMethod::update(const MetaProgress& /*progress*/, Rng& rng, Workers& workers) {
  return fit_.run(objective(), replay_, weights_, config_, rng, workers);
}

void ProgressMethod::fields(Archive& archive) {
  archive.depends_on("context", shape_.context);
  archive.depends_on("hold_updates", shape_.hold_updates);
  archive.array(weights_);
  fit_.fields(archive);
  replay_.fields(archive, TaskGroups::rules(space_));
}

void ProgressMethod::fields_of_format_1(Archive& archive, const Format1& stored) {
  archive.expect(stored.period == shape_.hold_updates);
  archive.array(weights_.first(shape_.size().weights));
  archive.array(stored.published);
  fit_.fields(archive);
  MirroredSearch().fields(archive);  // It listed mmacl's tuning too, empty.
  replay_.fields(archive, TaskGroups::rules(space_));
}

}  // namespace rung
