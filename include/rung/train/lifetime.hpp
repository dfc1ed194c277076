// One learner's life under one teacher: it trains until the budget is spent, and notes when the
// measure first says that the problem is solved.
//
// Every evaluation draws from a stream of its own, made from the seed and the step count, so
// measuring more or less often never changes the training.
#pragma once

#include "rung/train/problem.hpp"
#include "rung/train/record.hpp"
#include "rung/train/student.hpp"
#include "rung/train/validation.hpp"

namespace rung {

// An unsolved lifetime gives all that it used as its cost.
struct LifetimeResult {
  std::uint64_t seed = 0;
  bool solved = false;
  std::uint64_t episodes_to_solve = 0;
  std::uint64_t steps_to_solve = 0;
  float final_score = 0.0F;
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
};

class Lifetime final : private Listener {
 public:
  // All of these must outlive it. A teacher without an aim of its own is given the problem's.
  Status init(const Problem& problem, Student& student, Teacher& teacher, std::uint64_t seed,
              Recorder* recorder = nullptr, const Validation& validation = {});

  bool finished() const;
  // The share of the budget that is spent.
  float progress() const;
  Status step();
  Status run();

  // The measure, now. It does not count towards solving.
  Status score(float& result);
  // The same kind of score on any one task.
  Status score(const Task& task, float& result);
  // The measure of another student of the same problem, on the same episodes.
  Status score(Student& other, float& result);
  // What the last step() measured, if it did. Once the lifetime is solved, measures become rarer.
  std::optional<float> new_score() const { return new_score_; }
  Status result(LifetimeResult& out);

  // Training episodes and steps, and those run to give the teacher trajectories.
  std::uint64_t episodes() const { return episodes_; }
  std::uint64_t steps() const { return student_->steps() + trajectory_steps_; }

  // The student's and the teacher's fields are included.
  void fields(Archive& archive);

 private:
  Status on_episode(const Lesson& lesson, const Episode& episode) override;
  Status on_update(Report& report) override;
  Status note(const Event& event);
  Status measure_if_due();
  Rng evaluation_rng() const;

  const Problem* problem_ = nullptr;
  Student* student_ = nullptr;
  Teacher* teacher_ = nullptr;
  Recorder* recorder_ = nullptr;
  std::uint64_t seed_ = 0;
  bool initialised_ = false;

  std::uint64_t episodes_ = 0;
  std::uint64_t trajectory_steps_ = 0;
  std::uint64_t updates_ = 0;
  std::uint64_t measures_ = 0;
  std::optional<float> new_score_;
  bool solved_ = false;
  std::uint64_t episodes_to_solve_ = 0;
  std::uint64_t steps_to_solve_ = 0;

  Validator validator_;
};

}  // namespace rung
