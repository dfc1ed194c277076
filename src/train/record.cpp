#include "rung/train/record.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {

int count_events(Span<const Event> events, EventKind kind) {
  return static_cast<int>(std::count_if(events.begin(), events.end(),
                                        [&](const Event& event) { return event.kind == kind; }));
}

Span<const Event> LifetimeRecord::until_solved() const {
  int count = 0;
  while (count < events.size() && events[count].kind != EventKind::solved) ++count;
  return events.first(count);
}

bool LifetimeRecord::reports_success() const {
  return std::any_of(events.begin(), events.end(), [](const Event& event) {
    return event.kind == EventKind::episode && event.success != 0;
  });
}

Status LifetimeRecord::check(const TaskSpace& space) const {
  RUNG_TRY(require(!target || space.contains(*target), Code::out_of_range, "a lifetime's target"));
  for (const Event& event : events) {
    const Losses& losses = event.losses;
    const std::array<float, 5> numbers{event.value, event.before, losses.policy, losses.value,
                                       losses.entropy};
    RUNG_TRY(require(all_usable(numbers), Code::not_finite, "a return or loss in a lifetime"));
    RUNG_TRY(require(event.steps >= 0, Code::out_of_range, "an episode's steps in a lifetime"));
    if (event.kind == EventKind::trajectory) {
      RUNG_TRY(
          require(all_usable(event.task.context), Code::not_finite, "a trajectory's encoding"));
    } else if (event.kind == EventKind::episode || event.kind == EventKind::validation) {
      RUNG_TRY(require(space.contains(event.task), Code::out_of_range, "a task in a lifetime"));
    }
  }
  return {};
}

}  // namespace rung
