// Notices steps of a rollout that have the same symbolic observation, so that the network can run
// once for all of them.
#pragma once

#include "rung/rl/advantages.hpp"
#include "rung/rl/ppo_settings.hpp"

namespace rung {

struct Repeats {
  Span<int> originals;  // For each step, the first that had its observation.
  Span<int> table;      // Steps, placed by a hash of their observations.

  static constexpr bool possible(const PpoSize& size) {
    return size.observation.kinds > 0 && !size.recurrent();
  }

  constexpr Repeats() = default;
  constexpr Repeats(Arena& arena, const PpoSize& size)
      : originals(arena.take<int>(possible(size) ? size.step_capacity() : 0)),
        table(arena.take<int>(possible(size) ? 2 * size.rollout_steps : 0)) {}

  bool noticed() const { return !table.empty(); }
  void clear() const { table.fill(kNoStep); }
  // Two observations that share a place in the table only lose the saving.
  void add(const Observations& inputs, int step) const {
    int& seen = table[inputs.place_of(inputs.at(step), table.size())];
    if (seen == kNoStep || !inputs.holds(seen, inputs.at(step))) seen = step;
    originals[step] = seen;
  }
};

}  // namespace rung
