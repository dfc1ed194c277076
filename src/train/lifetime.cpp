#include "rung/train/lifetime.hpp"

namespace rung {
namespace {

Status check_problem(const Problem& problem, const Teacher& teacher) {
  const Measure& measure = problem.measure;
  RUNG_TRY(require(problem.budget.episodes > 0 || problem.budget.steps > 0, Code::missing,
                   "a budget of episodes or steps"));
  RUNG_TRY(require(
      measure.every_episodes > 0 || (measure.every_episodes == 0 && measure.every_updates > 0),
      Code::out_of_range, "the time between measures"));
  RUNG_TRY(
      require(measure.trial.episodes > 0, Code::out_of_range, "the measure's number of episodes"));
  if (problem.test_contexts.empty()) {
    return require(teacher.has_target(), Code::missing, "a target or a test set to measure");
  }
  return TaskSpace::instances(problem.test_contexts, teacher.space().dims).check();
}

}  // namespace

Status Lifetime::init(const Problem& problem, Student& student, Teacher& teacher,
                      std::uint64_t seed, Recorder* recorder, const Validation& validation) {
  RUNG_TRY(require(teacher.initialised(), Code::not_initialised, "the teacher"));
  RUNG_TRY(check_problem(problem, teacher));
  RUNG_TRY(student.check(teacher.needs()));
  RUNG_TRY(require(validation.tasks >= 0 && validation.tasks <= Validation::kMostTasks &&
                       validation.episodes > 0 && validation.hold_updates > 0,
                   Code::out_of_range, "the validation's size"));
  problem_ = &problem;
  student_ = &student;
  teacher_ = &teacher;
  recorder_ = recorder;
  seed_ = seed;
  episodes_ = trajectory_steps_ = updates_ = measures_ = episodes_to_solve_ = steps_to_solve_ = 0;
  solved_ = false;
  validation_ = validation;
  validation_rng_ = Rng(seed, Stream::validation);
  initialised_ = true;
  return start_validation();
}

bool Lifetime::finished() const {
  if (!initialised_) return true;
  const Budget& budget = problem_->budget;
  return (budget.episodes > 0 && episodes_ >= budget.episodes) ||
         (budget.steps > 0 && steps() >= budget.steps) || (budget.stop_when_solved && solved_);
}

float Lifetime::progress() const {
  const auto share = [](std::uint64_t spent, std::uint64_t limit) {
    return limit > 0 ? to_float(spent) / to_float(limit) : 0.0F;
  };
  if (!initialised_) return 0.0F;
  return std::max(share(episodes_, problem_->budget.episodes),
                  share(steps(), problem_->budget.steps));
}

Status Lifetime::step() {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  const std::uint64_t events_before = episodes_ + updates_;
  RUNG_TRY(student_->step(*teacher_, *this));
  return episodes_ + updates_ == events_before ? Status() : measure_if_due();
}

Status Lifetime::run() {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  while (!finished()) RUNG_TRY(step());
  return {};
}

Status Lifetime::score(const Task& task, float& result) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  Rng rng(seed_ * 0x9E3779B97F4A7C15ULL + steps(), Stream::evaluation);
  Evaluation evaluation;
  RUNG_TRY(student_->evaluate(task, problem_->measure.trial, rng, evaluation));
  result = evaluation.mean_return;
  return {};
}

Status Lifetime::score(float& result) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  if (problem_->test_contexts.empty()) return score(teacher_->target(), result);
  const TaskSpace tests = TaskSpace::instances(problem_->test_contexts, teacher_->space().dims);
  Trial trial = problem_->measure.trial;
  trial.episodes = 1 + (trial.episodes - 1) / std::max(tests.tasks, 1);
  Rng rng(seed_ * 0x9E3779B97F4A7C15ULL + steps(), Stream::evaluation);
  float total = 0.0F;
  for (int test = 0; test < tests.tasks; ++test) {
    Evaluation evaluation;
    RUNG_TRY(student_->evaluate(tests.task(test), trial, rng, evaluation));
    total += evaluation.mean_return;
  }
  result = total / static_cast<float>(tests.tasks);
  return {};
}

Status Lifetime::result(LifetimeResult& out) {
  float final_score = 0.0F;
  RUNG_TRY(score(final_score));
  out = {seed_,
         solved_,
         solved_ ? episodes_to_solve_ : episodes_,
         solved_ ? steps_to_solve_ : steps(),
         final_score,
         episodes_,
         steps()};
  return {};
}

Status Lifetime::on_episode(const Lesson& lesson, const Episode& episode) {
  ++episodes_;
  return note({EventKind::episode,
               episode.success ? 1 : 0,
               episode.steps,
               lesson.probability,
               episode.total_return,
               0.0F,
               {},
               lesson.task});
}

Status Lifetime::on_update(Report& report) {
  ++updates_;
  if (const int wanted = teacher_->wanted_trajectories(); wanted > 0) {
    Evaluation evaluation;
    RUNG_TRY(student_->evaluate(teacher_->target(), {wanted, true, 1.0F, true}, validation_rng_,
                                evaluation));
    episodes_ += static_cast<std::uint64_t>(wanted);
    trajectory_steps_ += static_cast<std::uint64_t>(evaluation.steps);
    report.trajectories = evaluation.encoding;
    Event encoded{EventKind::trajectory};
    encoded.task = Task::at(evaluation.encoding);
    RUNG_TRY(note(encoded));
  }
  if (report.losses) {
    Event updated{EventKind::update};
    updated.losses = *report.losses;
    RUNG_TRY(note(updated));
  }
  if (validation_.tasks == 0 ||
      updates_ % static_cast<std::uint64_t>(validation_.hold_updates) != 0)
    return {};
  RUNG_TRY(finish_validation());
  return start_validation();
}

Status Lifetime::note(const Event& event) {
  return recorder_ != nullptr ? recorder_->add(event) : Status();
}

Status Lifetime::measure_if_due() {
  const Measure& measure = problem_->measure;
  const std::uint64_t due = measure.every_episodes > 0
                                ? episodes_ / static_cast<std::uint64_t>(measure.every_episodes)
                                : updates_ / static_cast<std::uint64_t>(measure.every_updates);
  if (solved_ || due == measures_) return {};
  measures_ = due;
  float value = 0.0F;
  RUNG_TRY(score(value));
  if (value < measure.solved_score) return {};
  solved_ = true;
  episodes_to_solve_ = episodes_;
  steps_to_solve_ = steps();
  return note({EventKind::solved});
}

Status Lifetime::start_validation() {
  for (Event& event : Span(validations_.data(), validation_.tasks)) {
    event = {EventKind::validation};
    event.task = teacher_->space().random_task(validation_rng_);
    RUNG_TRY(validate(event.task, event.before));
  }
  return {};
}

Status Lifetime::finish_validation() {
  for (Event& event : Span(validations_.data(), validation_.tasks)) {
    RUNG_TRY(validate(event.task, event.value));
    RUNG_TRY(note(event));
  }
  return {};
}

Status Lifetime::validate(const Task& task, float& result) {
  Trial trial = problem_->measure.trial;
  trial.episodes = validation_.episodes;
  Evaluation evaluation;
  RUNG_TRY(student_->evaluate(task, trial, validation_rng_, evaluation));
  result = evaluation.mean_return;
  return {};
}

void Lifetime::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  if (validation_.tasks > 0)
    archive.refuse({Code::unsupported, "saving a lifetime that validates"});
  archive.label("lifetime");
  for (std::uint64_t* count : {&seed_, &episodes_, &trajectory_steps_, &updates_, &measures_,
                               &episodes_to_solve_, &steps_to_solve_}) {
    archive.field(*count);
  }
  archive.field(solved_);
  validation_rng_.fields(archive);
  teacher_->fields(archive);
  student_->fields(archive);
}

}  // namespace rung
