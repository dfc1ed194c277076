// FourRoom, the MM-ACL paper's grid world, with MiniGrid's rules. docs/environments.md defines it.
//
//   #################   Task 0 goes from room 0 to the goal in room 3: round the blocks, past
//   #...#...#...#...#   the lava and through the door. Tasks 1 and 2 start in rooms 1 and 2.
//   #.#...~.#...D...#   Task 3 goes from room 1 to the middle of room 2.
//   #..##..~#...#..G#
//   #...#.~.....#...#
//   #.#.#...#...#...#
//   #################
#pragma once

#include "rung/core/archive.hpp"
#include "rung/rl/canvas.hpp"
#include "rung/rl/environment.hpp"

namespace rung {

class FourRoom {
 public:
  static constexpr int kWidth = 17;
  static constexpr int kHeight = 7;
  static constexpr int kView = 7;
  static constexpr int kTasks = 4;
  static constexpr int kTimeLimit = 200;

  enum Cell : std::uint8_t {
    kUnseen,
    kEmpty,
    kWall,
    kLava,
    kClosedDoor,
    kOpenDoor,
    kGoal,
    kCellKinds
  };
  enum Move { kLeft, kRight, kForward, kToggle };

  // Row by row from the farthest, with the agent in the middle of the last.
  using Observation = Symbols<kView * kView, kCellKinds>;
  using Action = Choice<4>;

  struct Layout {
    std::array<std::array<Cell, kWidth>, kHeight> cells{};  // With the door closed, and no goal.
    int goal_row = 1;

    static Layout draw(Rng& rng);
  };

  struct Pose {
    int x = 1;
    int y = 1;
    int direction = 0;  // +x, +y, -x, -y
  };

  FourRoom();
  void start_lifetime(Rng& rng) { set_layout(Layout::draw(rng)); }
  void set_layout(const Layout& layout);

  Observation reset(const Task& task, Rng& rng);
  Observation reset_at(const Task& task, Pose pose);
  Step<Observation> step(const Action& action, Rng& rng);
  // From the middle row of the task's first room, facing the way to the goal.
  Observation start_observation(const Task& task) const;

  const Layout& layout() const { return layout_; }
  Pose pose() const { return scene_.pose; }
  void draw(Canvas& canvas) const;
  void fields(Archive& archive);

 private:
  // Everything that a view depends on.
  struct Scene {
    Pose pose;
    bool door_open = false;
    bool near_goal = false;  // Task 3's.
  };
  static constexpr int kScenes = kWidth * kHeight * 4 * 2 * 2;

  Cell cell(const Scene& scene, int x, int y) const;
  Observation render(const Scene& scene) const;
  const Observation& view();

  Layout layout_;
  Scene scene_;
  int steps_ = 0;
  // A lifetime visits a few hundred scenes a million times, so each is rendered once.
  std::array<Observation, kScenes> views_{};
  std::array<bool, kScenes> rendered_{};
};

}  // namespace rung
