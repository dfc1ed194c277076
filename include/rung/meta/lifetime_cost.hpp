// What meta-training lowers: the cost of a lifetime, real or imagined.
#pragma once

#include <algorithm>

#include "rung/core/settings.hpp"
#include "rung/train/record.hpp"

namespace rung {

// Steps are what a simulator spends. Episodes suit a robot whose resets are dear.
enum class CostUnit : std::uint8_t { steps, episodes };

inline constexpr Setting kCostSetting{"cost", 0, 1, "what a lifetime should spend little of",
                                      "steps|episodes"};

// What one episode costs. One whose steps are not known counts as a single step.
inline float episode_cost(const Event& episode, CostUnit unit) {
  return unit == CostUnit::steps ? static_cast<float>(std::max(episode.steps, 1)) : 1.0F;
}

struct LifetimeCost {
  static constexpr float kUnsolvedFactor = 2.0F;

  float spent = 1.0F;  // Until it was solved, or in all.
  bool solved = false;

  static LifetimeCost of(const LifetimeRecord& record, CostUnit unit);

  // Its cost among lifetimes of which the dearest spent `most_spent`. A budget in the other unit
  // can end an unsolved lifetime after it has spent very little, so its own spending is not enough
  // to go by: never solving must cost more than solving, however slowly.
  float charge(float most_spent) const {
    return solved ? spent : kUnsolvedFactor * std::max(spent, most_spent);
  }
};

// The logarithm of the first's charge over the second's. It is 0 if neither was solved.
float log_cost_ratio(const LifetimeCost& first, const LifetimeCost& second);

}  // namespace rung
