// The base of teachers that choose one task and hold it for several learner updates.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

struct HoldingConfig : TeacherConfig {
  int hold_updates = 4;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"hold_updates", 1, kMaxCount, "learner updates spent on each chosen task"},
          hold_updates);
  }
};

class HoldingTeacher : public Teacher {
 protected:
  ~HoldingTeacher() = default;

  // Call last in start(): it makes the first choice.
  void start_holding(int hold_updates);
  // Counts one update. True when the hold is over, and it is time for choose_again().
  bool count_update();
  void choose_again();
  bool hold_ends_next() const { return updates_held_ + 1 >= hold_updates_; }
  const Task& held_task() const { return held_.task; }

  // The choice itself; by default it follows weigh().
  virtual Lesson choose() { return Teacher::draw(rng()); }

  Lesson draw(Rng& /*rng*/) const final { return held_; }
  void on_operator_change() override { choose_again(); }
  void own_fields(Archive& archive) override;

 private:
  Lesson held_;
  int hold_updates_ = 0;
  int updates_held_ = 0;
};

}  // namespace rung
