// The validation of the MM-ACL paper's Algorithm 1: a few random tasks are tried before and after
// each hold of updates, to see which of them the training helped.
#pragma once

#include "rung/train/record.hpp"
#include "rung/train/student.hpp"

namespace rung {

// These episodes are not part of a lifetime's budget: they are spent only to make a model.
struct Validation {
  static constexpr int kMostTasks = 16;
  int tasks = 0;  // 0 for no validation.
  int episodes = 8;
  int hold_updates = 4;

  Status check() const;
};

class Validator {
 public:
  // The space and the student must outlive it. It keeps the trial, except for its episodes.
  Status start(const Validation& validation, const Trial& trial, const TaskSpace& space,
               Student& student, std::uint64_t seed);
  // At the end of a hold, gives the recorder an event for each task, and draws new tasks.
  Status after_update(std::uint64_t updates, Recorder* recorder);

  // The stream for every episode that is run for a model's sake.
  Rng& rng() { return rng_; }
  void fields(Archive& archive);

 private:
  Status draw_tasks();
  Status try_task(const Task& task, float& mean_return);

  Validation validation_;
  Trial trial_;
  const TaskSpace* space_ = nullptr;
  Student* student_ = nullptr;
  Rng rng_;
  std::array<Event, Validation::kMostTasks> events_{};
};

}  // namespace rung
