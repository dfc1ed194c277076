// The base of teachers that choose one task and hold it for several learner updates.
#pragma once

#include "rung/teach/rule.hpp"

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
  // Gives the highest of the allowed tasks' scores all the weight, or spreads it by a softmax.
  template <class ScoreOf>
  void favour_highest(ScoreOf score_of, float temperature) {
    const Span<float> scores = weights().leaves();
    for (int task = 0; task < scores.size(); ++task) scores[task] = score_of(task);
    scores_to_weights(temperature);
  }
  const Task& held_task() const { return held_.task; }

  // The choice itself; by default it follows the weights.
  virtual Lesson choose() { return Teacher::draw(rng()); }

  Lesson draw(Rng& /*rng*/) const override { return held_; }
  // A hold ends early only if the operator's limits no longer allow its task.
  void on_allow(int /*task*/) override { leave_forbidden_task(); }
  void on_confine() override { leave_forbidden_task(); }
  void on_load() override { leave_forbidden_task(); }
  void own_fields(Archive& archive) override;

 private:
  void scores_to_weights(float temperature);
  void leave_forbidden_task();

  Lesson held_;
  int hold_updates_ = 0;
  int updates_held_ = 0;
};

}  // namespace rung
