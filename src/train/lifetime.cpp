#include "rung/train/lifetime.hpp"

#include "rung/train/measure.hpp"

namespace rung {

Status Lifetime::init(const Problem& problem, Student& student, Teacher& teacher,
                      std::uint64_t seed, Recorder* recorder, const Validation& validation) {
  RUNG_TRY(require(teacher.initialised(), Code::not_initialised, "the teacher"));
  RUNG_TRY(require(problem.budget.episodes > 0 || problem.budget.steps > 0, Code::missing,
                   "a budget of episodes or steps"));
  RUNG_TRY(check_measure(problem, teacher.space()));
  RUNG_TRY(student.check(teacher.needs()));
  RUNG_TRY(validation.check());
  if (teacher.aim().kind() == AimKind::whole_space) {
    if (problem.target) RUNG_TRY(teacher.set_target(*problem.target));
    if (!problem.region.empty()) RUNG_TRY(teacher.set_region(problem.region));
  }
  problem_ = &problem;
  student_ = &student;
  teacher_ = &teacher;
  recorder_ = recorder;
  seed_ = seed;
  episodes_ = trajectory_steps_ = updates_ = measures_ = episodes_to_solve_ = steps_to_solve_ = 0;
  solved_ = false;
  new_score_.reset();
  initialised_ = true;
  return validator_.start(validation, problem.measure.trial, teacher.space(), student, seed);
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
  new_score_.reset();
  const std::uint64_t events_before = episodes_ + updates_;
  RUNG_TRY(student_->step(*teacher_, *this));
  return episodes_ + updates_ == events_before ? Status() : measure_if_due();
}

Status Lifetime::run() {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  while (!finished()) RUNG_TRY(step());
  return {};
}

Rng Lifetime::evaluation_rng() const {
  return Rng(seed_ * 0x9E3779B97F4A7C15ULL + steps(), Stream::evaluation);
}

Status Lifetime::score(const Task& task, float& result) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  Rng rng = evaluation_rng();
  return score_task(problem_->measure, *student_, task, rng, result);
}

Status Lifetime::score(float& result) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  return score(*student_, result);
}

Status Lifetime::score(Student& other, float& result) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the lifetime"));
  Rng rng = evaluation_rng();
  return score_problem(*problem_, *teacher_, other, rng, result);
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
    RUNG_TRY(student_->evaluate(teacher_->target(), {wanted, true, 1.0F, true}, validator_.rng(),
                                evaluation));
    episodes_ += static_cast<std::uint64_t>(wanted);
    trajectory_steps_ += static_cast<std::uint64_t>(evaluation.steps);
    report.trajectories = std::optional(evaluation.encoding);
    Event encoded{EventKind::trajectory};
    encoded.task = Task::at(evaluation.encoding);
    RUNG_TRY(note(encoded));
  }
  if (report.losses) {
    Event updated{EventKind::update};
    updated.losses = *report.losses;
    RUNG_TRY(note(updated));
  }
  return validator_.after_update(updates_, recorder_);
}

Status Lifetime::note(const Event& event) {
  return recorder_ != nullptr ? recorder_->add(event) : Status();
}

Status Lifetime::measure_if_due() {
  const Measure& measure = problem_->measure;
  const std::uint64_t due = measure.every_episodes > 0
                                ? episodes_ / static_cast<std::uint64_t>(measure.every_episodes)
                                : updates_ / static_cast<std::uint64_t>(measure.every_updates);
  // After solving, the score only serves to find the best policy, which is worth little time.
  if (due <= measures_ + (solved_ ? measures_ / 4 : 0)) return {};
  measures_ = due;
  float value = 0.0F;
  RUNG_TRY(score(value));
  new_score_ = value;
  if (solved_ || value < measure.solved_score) return {};
  solved_ = true;
  episodes_to_solve_ = episodes_;
  steps_to_solve_ = steps();
  return note({EventKind::solved});
}

void Lifetime::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  archive.section("lifetime", 1, Keep::essential, [&] {
    archive.label("lifetime");
    for (std::uint64_t* count : {&seed_, &episodes_, &trajectory_steps_, &updates_, &measures_,
                                 &episodes_to_solve_, &steps_to_solve_}) {
      archive.field(*count);
    }
    archive.field(solved_);
    validator_.fields(archive);
  });
  teacher_->fields(archive);
  student_->fields(archive);
}

}  // namespace rung
