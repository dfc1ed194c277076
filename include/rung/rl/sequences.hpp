// The pieces that a rollout is shuffled in. For a recurrent policy each is a run of consecutive
// steps, with the policy's memory at its start; otherwise each is one step.
#pragma once

#include <algorithm>

#include "rung/rl/ppo_settings.hpp"

namespace rung {

struct Sequences {
  int length = 1;  // The most steps in one.
  int state_size = 0;
  Span<int> starts;      // Each one's first step.
  Span<int> state_rows;  // For each step that starts one, its row of `states`.
  Span<float> states;    // Row 0 stays zero, for all that start an episode.
  int count = 0;
  int state_count = 1;

  constexpr Sequences() = default;
  constexpr Sequences(Arena& arena, const PpoSize& size)
      : length(size.sequence_length()),
        state_size(2 * size.lstm_units),
        starts(arena.take<int>(size.step_capacity())),
        state_rows(arena.take<int>(size.recurrent() ? size.step_capacity() : 0)),
        states(arena.take<float>(state_size * (size.rollout_steps / length + size.environments + 1 +
                                               size.overhang()))) {}

  int room_for_states() const { return states.size() / state_size - state_count; }
  void clear() {
    count = 0;
    state_count = 1;
  }
  void start(int step, Span<const float> state) {
    starts[count++] = step;
    if (state.empty()) return;
    const bool fresh =
        std::all_of(state.begin(), state.end(), [](float value) { return value == 0.0F; });
    state_rows[step] = fresh ? 0 : state_count;
    if (!fresh) states.row(state_count++, state_size).copy_from(state);
  }
  Span<const float> state_before(int step) const {
    return states.row(state_rows[step], state_size);
  }
};

}  // namespace rung
