// Three rooms stand in a row. A key in each of the first two opens the door to the next, and the
// exit is in the third. A task is an errand: from one milestone of that journey to a later one,
// paid only at its end. One small network serves all legs, and they cross the same cells in other
// directions, so a leg that is not practised is forgotten.
#pragma once

#include "rung/rl/environment.hpp"

namespace rung::suite {

class KeyDoor {
 public:
  static constexpr int kLegs = 5;  // To a key, its door, a key, its door and the exit.
  static constexpr int kErrands = kLegs * (kLegs + 1) / 2;
  static constexpr int kRoomWidth = 5, kHeight = 5;
  static constexpr int kWidth = 3 * kRoomWidth + 2;

  using Observation = Symbols<3, kWidth>;  // The column, the row and the leg.
  using Action = Choice<5>;                // Four moves, and using what is underfoot.

  static constexpr int errand(int from, int to) { return to * (to - 1) / 2 + from; }

  void draw_layout(Rng& rng) {
    const auto cell_in = [&](int room, int low, int count) {
      return Cell{room * (kRoomWidth + 1) + low + rng.below(count), rng.below(kHeight)};
    };
    const auto door = [&](int room) { return cell_in(room, kRoomWidth, 1); };
    milestones_ = {cell_in(0, 3, 2), cell_in(0, 0, 2), door(0),
                   cell_in(1, 1, 2), door(1),          cell_in(2, 3, 2)};
  }

  Observation reset(const Task& task, Rng& /*rng*/) {
    last_leg_ = 0;
    while (errand(0, last_leg_ + 2) <= task.index) ++last_leg_;
    leg_ = task.index - errand(0, last_leg_ + 1);
    place_ = milestones_[leg_];
    steps_left_ = 50 * (last_leg_ - leg_ + 1);
    return observe();
  }

  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    constexpr std::array<Cell, 4> kMoves{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    if (action.index < 4) {
      const Cell next{place_[0] + kMoves[action.index][0], place_[1] + kMoves[action.index][1]};
      if (is_free(next)) place_ = next;
    } else if (place_ == milestones_[leg_ + 1]) {
      ++leg_;
    }
    const bool done = leg_ > last_leg_;
    return {observe(), done ? 1.0F : 0.0F, done, --steps_left_ <= 0, done};
  }

 private:
  using Cell = std::array<int, 2>;

  // A doorway can be entered with its key, and left on the far side once the key has been used.
  bool is_free(const Cell& cell) const {
    if (cell[0] < 0 || cell[0] >= kWidth || cell[1] < 0 || cell[1] >= kHeight) return false;
    const int room = cell[0] / (kRoomWidth + 1);
    if (cell[0] % (kRoomWidth + 1) < kRoomWidth) return leg_ >= 2 * room;
    return leg_ > 2 * room && cell == milestones_[2 * room + 2];
  }
  Observation observe() const {
    const auto symbol = [](int value) { return static_cast<std::uint8_t>(value); };
    return {{symbol(place_[0]), symbol(place_[1]), symbol(leg_)}};
  }

  std::array<Cell, kLegs + 1> milestones_{};
  Cell place_{};
  int leg_ = 0, last_leg_ = 0, steps_left_ = 0;
};

}  // namespace rung::suite
