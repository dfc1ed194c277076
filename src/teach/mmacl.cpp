#include "rung/teach/mmacl.hpp"

namespace rung {
namespace {

bool is_general(const Model* model) {
  return model == nullptr || model->shape.as<GeneralShape>() != nullptr;
}

}  // namespace

Status MmAclCore::check(const Config& config, const TaskSpace& space,
                        const TeacherSize& size) const {
  if (is_general(config.model)) {
    RUNG_TRY(require(config.exploration == 0.0F, Code::unsupported,
                     "exploration under the general model"));
    return config.model != nullptr ? Model::check_use<GeneralShape>(config.model, space, 0)
                                   : Status();
  }
  RUNG_TRY(Model::check_use<OutcomeShape>(config.model, space, size.capacity));
  Task target;
  if (config.target) RUNG_TRY(find_target(space, *config.target, target));
  return OutcomeMixer::check(*config.model, space, config.target ? &target : nullptr,
                             config.exploration);
}

void MmAclCore::start(const Config& config, const Buffers& buffers) {
  Arena arena(buffers.room);
  is_general_ = is_general(config.model);
  if (is_general_) {
    const MmAclBuffers::Layout<GeneralMixer> parts(arena, space());
    parts.mixer[0].start(*this, weights(),
                         config.model != nullptr ? *config.model : general_model(), parts.buffers);
    mixer_ = parts.mixer.data();
  } else {
    const MmAclBuffers::Layout<OutcomeMixer> parts(arena, space(), config.model->shape.units());
    parts.mixer[0].start(
        *this, weights(), *config.model,
        {config.exploration, config.seed, config.success.source == SuccessSource::scaled_return},
        parts.buffers);
    mixer_ = parts.mixer.data();
  }
  spread_ = config.spread;
  points_ = EvenPoints(rng().bits());
}

Lesson MmAclCore::issue() {
  const Lesson lesson = mixer_->draw(spread_ ? points_.next() : rng().uniform(), rng());
  mixer_->on_issue(rng());
  return lesson;
}

Status MmAclCore::on_update(const Report& /*report*/) {
  mixer_->on_update();
  return {};
}

void MmAclCore::own_fields(Archive& archive) {
  archive.depends_on("the kind of model", is_general_);
  mixer_->fields(archive, points_);
}

}  // namespace rung
