#include "rung/teach/holding.hpp"

#include <cmath>

namespace rung {

void HoldingTeacher::start_holding(int hold_updates) {
  hold_updates_ = hold_updates;
  choose_again();
}

bool HoldingTeacher::count_update() { return ++updates_held_ >= hold_updates_; }

void HoldingTeacher::choose_again() {
  held_ = choose();
  limits().clip(held_.task);
  updates_held_ = 0;
}

void HoldingTeacher::scores_to_weights(float temperature) {
  const Span<float> scores = weights().leaves();
  float best = -1e38F;
  for (int task = 0; task < scores.size(); ++task) {
    if (allowed(task)) best = std::max(best, scores[task]);
  }
  for (float& score : scores) {
    const float greedy = score >= best ? 1.0F : 0.0F;
    score = temperature > 0.0F && score < best ? std::exp((score - best) / temperature) : greedy;
  }
  weights().rebuild();
}

void HoldingTeacher::leave_forbidden_task() {
  if (!limits().permit(held_.task)) choose_again();
}

void HoldingTeacher::own_fields(Archive& archive) {
  archive.section("held task", 1, [&] {
    task_fields(archive, held_.task);
    archive.field(held_.probability);
    archive.field(updates_held_, 0, static_cast<int>(kMaxCount));
  });
}

}  // namespace rung
