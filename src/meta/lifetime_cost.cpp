#include "rung/meta/lifetime_cost.hpp"

#include <cmath>

namespace rung {

LifetimeCost LifetimeCost::of(const LifetimeRecord& record, CostUnit unit) {
  std::uint64_t spent = 0;
  for (const Event& event : record.until_solved()) {
    if (event.kind == EventKind::episode)
      spent += static_cast<std::uint32_t>(episode_cost(event, unit));
  }
  return {std::max(to_float(spent), 1.0F), record.solved()};
}

float log_cost_ratio(const LifetimeCost& first, const LifetimeCost& second) {
  const float most_spent = std::max(first.spent, second.spent);
  return std::log(first.charge(most_spent) / second.charge(most_spent));
}

}  // namespace rung
