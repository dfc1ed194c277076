#include "rung/teach/mmacl_paper.hpp"

namespace rung {

Status MmAclPaperCore::check(const Config& config, const TaskSpace& space,
                             const TeacherSize& size) const {
  RUNG_TRY(Model::check_use<ProgressShape>(config.model, space, size.capacity));
  if (config.explorer == nullptr) return {};
  const TaskSpace& explored = config.explorer->space();
  return require(config.explorer->initialised() && explored.tasks == space.tasks &&
                     explored.dims == space.dims,
                 Code::wrong_shape, "the explorer");
}

void MmAclPaperCore::start(const Config& config, const Buffers& buffers) {
  layout_ = ProgressModel(*config.model->shape.as<ProgressShape>());
  model_checksum_ = config.model->checksum();
  weights_ = config.model->weights;
  memory_ = buffers;
  memory_.state = buffers.state.first(layout_.memory.state_size());
  explorer_ = config.explorer;
  exploration_ = config.exploration;
  candidates_ = config.candidates;
  trajectory_episodes_ = config.trajectory_episodes;
  best_task_ = 0;
  layout_.start(weights_, memory_.state, memory_.scratch);
  start_holding(layout_.shape.hold_updates);
}

float MmAclPaperCore::expected_progress(const Task& task) const {
  if (!initialised() || !space().contains(task)) return 0.0F;
  encode(target(), 1);
  return layout_.progress(weights_, predict(task));
}

int MmAclPaperCore::wanted_trajectories() const {
  return layout_.shape.context == Context::trajectories && hold_ends_next() ? trajectory_episodes_
                                                                            : 0;
}

void MmAclPaperCore::weigh(Span<float> weights) const {
  weights.fill(exploration_ / static_cast<float>(allowed_count()));
  weights[best_task_] += 1.0F - exploration_;
}

Lesson MmAclPaperCore::choose() {
  encode(target(), 1);
  float best_merit = 0.0F;
  bool found = false;
  for (int task = 0; task < space().tasks; ++task) {
    if (!allowed(task)) continue;
    const float value = merit(task);
    if (found && value <= best_merit) continue;
    best_task_ = task;
    best_merit = value;
    found = true;
  }

  Lesson lesson;
  if (!rng().chance(exploration_)) {
    lesson.task = space().finite() ? space().task(best_task_) : best_point();
  } else if (explorer_ != nullptr) {
    lesson.task = explorer_->preview(rng());
    if (space().finite() && !allowed(lesson.task.index)) lesson.task = draw_uniform(rng()).task;
  } else {
    lesson.task = draw_uniform(rng()).task;
  }
  if (space().finite() && explorer_ == nullptr) {
    lesson.probability = exploration_ / static_cast<float>(allowed_count()) +
                         (lesson.task.index == best_task_ ? 1.0F - exploration_ : 0.0F);
  }
  return lesson;
}

void MmAclPaperCore::on_allow(int /*task*/) {
  if (!allowed(best_task_) || !allowed(held_task().index)) choose_again();
}

Task MmAclPaperCore::best_point() {
  Task best = target();
  limits().clip(best);
  float best_merit = merit(best);
  for (int i = 0; i < candidates_; ++i) {
    const Task candidate = draw_uniform(rng()).task;
    const float value = merit(candidate);
    if (value <= best_merit) continue;
    best = candidate;
    best_merit = value;
  }
  return best;
}

void MmAclPaperCore::on_record(const Lesson& lesson, const Result& result) {
  if (explorer_ == nullptr) return;
  Lesson told = explorer_->next();
  told.task = lesson.task;
  // A refusal, as of a point outside the explorer's own box, only leaves it less informed.
  static_cast<void>(explorer_->record(
      told, {result.total_return, result.success >= 1.0F && !result.from_return, result.steps}));
}

Status MmAclPaperCore::on_update(const Report& report) {
  if (layout_.shape.context == Context::losses) {
    std::array<float, 3> signals = ProgressModel::compress(*report.losses);
    remember(signals);
  } else if (wanted_trajectories() > 0) {
    TrajectoryEncoding signals = *report.trajectories;
    remember(signals);
  }
  if (count_update()) choose_again();
  return {};
}

void MmAclPaperCore::encode(const Task& task, int which) const {
  layout_.encode_task(model().scale_of(space()), task, code(which));
}

void MmAclPaperCore::remember(Span<float> signals) {
  layout_.standardise(weights_, signals);
  encode(held_task(), 0);
  layout_.advance(weights_, code(0), signals, memory_.state, memory_.scratch);
}

// The target's code is already in place.
Span<const float> MmAclPaperCore::predict(const Task& task) const {
  encode(task, 0);
  return layout_.predict(weights_, memory_.state, code(0), code(1), memory_.scratch);
}

void MmAclPaperCore::own_fields(Archive& archive) {
  model().identify(archive, model_checksum_);
  HoldingTeacher::own_fields(archive);
  archive.array(memory_.state);
  archive.field(best_task_, 0, std::max(space().tasks - 1, 0));
  if (explorer_ != nullptr && !archive.migrating())
    archive.section("explorer", 1, [&] { explorer_->fields(archive); });
}

}  // namespace rung
