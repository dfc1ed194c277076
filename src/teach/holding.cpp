#include "rung/teach/holding.hpp"

namespace rung {

void HoldingTeacher::start_holding(int hold_updates) {
  hold_updates_ = hold_updates;
  choose_again();
}

bool HoldingTeacher::count_update() { return ++updates_held_ >= hold_updates_; }

void HoldingTeacher::choose_again() {
  held_ = choose();
  clip(held_.task);
  updates_held_ = 0;
}

void HoldingTeacher::own_fields(Archive& archive) {
  task_fields(archive, held_.task);
  archive.field(held_.probability);
  archive.field(updates_held_, 0, static_cast<int>(kMaxCount));
}

}  // namespace rung
