#include "rung/train/validation.hpp"

namespace rung {

Status Validation::check() const {
  return require(tasks >= 0 && tasks <= kMostTasks && episodes > 0 && hold_updates > 0,
                 Code::out_of_range, "the validation's size");
}

Status Validator::start(const Validation& validation, const Trial& trial, const TaskSpace& space,
                        Student& student, std::uint64_t seed) {
  validation_ = validation;
  trial_ = trial;
  trial_.episodes = validation.episodes;
  space_ = &space;
  student_ = &student;
  rng_ = Rng(seed, Stream::validation);
  return draw_tasks();
}

Status Validator::after_update(std::uint64_t updates, Recorder* recorder) {
  if (updates % static_cast<std::uint64_t>(validation_.hold_updates) != 0) return {};
  for (Event& event : Span(events_.data(), validation_.tasks)) {
    RUNG_TRY(try_task(event.task, event.value));
    if (recorder != nullptr) RUNG_TRY(recorder->add(event));
  }
  return draw_tasks();
}

Status Validator::draw_tasks() {
  for (Event& event : Span(events_.data(), validation_.tasks)) {
    event = {EventKind::validation};
    event.task = space_->random_task(rng_);
    RUNG_TRY(try_task(event.task, event.before));
  }
  return {};
}

Status Validator::try_task(const Task& task, float& mean_return) {
  Evaluation evaluation;
  RUNG_TRY(student_->evaluate(task, trial_, rng_, evaluation));
  mean_return = evaluation.mean_return;
  return {};
}

void Validator::fields(Archive& archive) {
  if (validation_.tasks > 0)
    archive.refuse({Code::unsupported, "saving a lifetime that validates"});
  rng_.fields(archive);
}

}  // namespace rung
