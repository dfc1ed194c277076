#include "rung/envs/four_room.hpp"

namespace rung {
namespace {

using Cell = FourRoom::Cell;
using Layout = FourRoom::Layout;

constexpr int kRoomPitch = 4;
constexpr int kRoomRows = 5;
constexpr int kFarGoalX = 15;
constexpr int kNearGoalX = 10;
constexpr int kNearTask = 3;
constexpr std::array<int, FourRoom::kTasks> kFirstRoom{0, 1, 2, 1};
constexpr std::array<int, 4> kStepX{1, 0, -1, 0};
constexpr std::array<int, 4> kStepY{0, 1, 0, -1};

int random_row(Rng& rng) { return 1 + rng.below(kRoomRows); }
int start_x(const Task& task) { return 1 + kRoomPitch * kFirstRoom[task.index]; }

Cell& random_right_cell(Layout& layout, int room, Rng& rng) {
  const int x = kRoomPitch * room + 2 + rng.below(2);
  return layout.cells[random_row(rng)][x];
}

Layout draw_candidate(Rng& rng) {
  Layout layout;
  for (int y = 0; y < FourRoom::kHeight; ++y) {
    for (int x = 0; x < FourRoom::kWidth; ++x) {
      const bool wall = x % kRoomPitch == 0 || y == 0 || y == FourRoom::kHeight - 1;
      layout.cells[y][x] = wall ? FourRoom::kWall : FourRoom::kEmpty;
    }
  }
  layout.cells[random_row(rng)][kRoomPitch] = FourRoom::kEmpty;
  layout.cells[random_row(rng)][2 * kRoomPitch] = FourRoom::kEmpty;
  layout.cells[random_row(rng)][3 * kRoomPitch] = FourRoom::kClosedDoor;
  layout.goal_row = random_row(rng);
  for (int block = 0; block < 3; ++block) random_right_cell(layout, 0, rng) = FourRoom::kWall;
  for (int lava = 0; lava < 3;) {
    Cell& cell = random_right_cell(layout, 1, rng);
    if (cell != FourRoom::kLava) ++lava;
    cell = FourRoom::kLava;
  }
  return layout;
}

// Floods from the goal, turning each cell that it reaches into a goal.
bool every_cell_reaches_goal(Layout layout) {
  auto& cells = layout.cells;
  cells[layout.goal_row][kFarGoalX] = FourRoom::kGoal;
  int unreached = 0;
  for (bool spreading = true; spreading;) {
    spreading = false;
    unreached = 0;
    for (int y = 1; y < FourRoom::kHeight - 1; ++y) {
      for (int x = FourRoom::kWidth - 2; x > 0; --x) {
        if (cells[y][x] != FourRoom::kEmpty && cells[y][x] != FourRoom::kClosedDoor) continue;
        bool beside = false;
        for (int way = 0; way < 4; ++way)
          beside |= cells[y + kStepY[way]][x + kStepX[way]] == FourRoom::kGoal;
        if (beside) cells[y][x] = FourRoom::kGoal;
        spreading |= beside;
        unreached += beside ? 0 : 1;
      }
    }
  }
  return unreached == 0;
}

// MiniGrid's sight: it spreads sideways and ahead from each cell that can be seen through.
void hide_unseen(FourRoom::Observation& view) {
  constexpr int kView = FourRoom::kView;
  std::array<bool, kView * kView> seen{};
  seen[kView * kView - 1 - kView / 2] = true;
  const auto spread = [&](int cell, int side) {
    if (!seen[cell] || view[cell] == FourRoom::kWall || view[cell] == FourRoom::kClosedDoor) return;
    seen[cell + side] = true;
    if (cell >= kView) seen[cell - kView] = seen[cell - kView + side] = true;
  };
  for (int row = kView - 1; row >= 0; --row) {
    for (int col = 0; col < kView - 1; ++col) spread(row * kView + col, 1);
    for (int col = kView - 1; col > 0; --col) spread(row * kView + col, -1);
  }
  for (int cell = 0; cell < kView * kView; ++cell) {
    if (!seen[cell]) view[cell] = FourRoom::kUnseen;
  }
}

}  // namespace

Layout Layout::draw(Rng& rng) {
  Layout layout = draw_candidate(rng);
  while (!every_cell_reaches_goal(layout)) layout = draw_candidate(rng);
  return layout;
}

FourRoom::FourRoom() {
  Rng rng(0, Stream::layout);
  start_lifetime(rng);
}

void FourRoom::set_layout(const Layout& layout) {
  layout_ = layout;
  rendered_.fill(false);
}

FourRoom::Observation FourRoom::reset(const Task& task, Rng& rng) {
  const int y = random_row(rng);
  return reset_at(task, {start_x(task), y, rng.below(4)});
}

FourRoom::Observation FourRoom::reset_at(const Task& task, Pose pose) {
  scene_ = {pose, false, task.index == kNearTask};
  steps_ = 0;
  return view();
}

Step<FourRoom::Observation> FourRoom::step(const Action& action, Rng& /*rng*/) {
  ++steps_;
  Pose& pose = scene_.pose;
  const int x = pose.x + kStepX[pose.direction];
  const int y = pose.y + kStepY[pose.direction];
  const Cell ahead = cell(scene_, x, y);
  // Actions are random, so arithmetic is faster here than branches.
  const bool moves = (action.index == kForward) & (ahead != kWall) & (ahead != kClosedDoor);
  pose.x += (x - pose.x) * moves;
  pose.y += (y - pose.y) * moves;
  pose.direction = (pose.direction + 3 * (action.index == kLeft) + (action.index == kRight)) % 4;
  scene_.door_open ^= (action.index == kToggle) & ((ahead == kClosedDoor) | (ahead == kOpenDoor));

  const bool success = moves & (ahead == kGoal);
  const bool terminated = success | (moves & (ahead == kLava));
  const float reward = success ? 1.0F - 0.9F * static_cast<float>(steps_) / kTimeLimit : 0.0F;
  return {view(), reward, terminated, !terminated && steps_ >= kTimeLimit, success};
}

FourRoom::Observation FourRoom::start_observation(const Task& task) const {
  return render({{start_x(task), kHeight / 2, 0}, false, task.index == kNearTask});
}

Cell FourRoom::cell(const Scene& scene, int x, int y) const {
  if (x < 0 || x >= kWidth || y < 0 || y >= kHeight) return kWall;
  if (x == (scene.near_goal ? kNearGoalX : kFarGoalX) && y == layout_.goal_row) return kGoal;
  const Cell fixed = layout_.cells[y][x];
  return fixed == kClosedDoor && scene.door_open ? kOpenDoor : fixed;
}

FourRoom::Observation FourRoom::render(const Scene& scene) const {
  const Pose& pose = scene.pose;
  const int right = (pose.direction + 1) % 4;
  Observation cells{};
  for (int row = 0; row < kView; ++row) {
    for (int col = 0; col < kView; ++col) {
      const int ahead = kView - 1 - row;
      const int aside = col - kView / 2;
      const int x = pose.x + ahead * kStepX[pose.direction] + aside * kStepX[right];
      const int y = pose.y + ahead * kStepY[pose.direction] + aside * kStepY[right];
      cells[row * kView + col] = ahead == 0 && aside == 0 ? kEmpty : cell(scene, x, y);
    }
  }
  hide_unseen(cells);
  return cells;
}

const FourRoom::Observation& FourRoom::view() {
  const Pose& pose = scene_.pose;
  const int variant = 2 * static_cast<int>(scene_.near_goal) + static_cast<int>(scene_.door_open);
  const int index = ((variant * kWidth + pose.x) * kHeight + pose.y) * 4 + pose.direction;
  if (!rendered_[index]) {
    views_[index] = render(scene_);
    rendered_[index] = true;
  }
  return views_[index];
}

void FourRoom::draw(Canvas& canvas) const {
  // Row 0 is at the top.
  const auto centre = [](int x, int y) {
    return Point{static_cast<float>(x) + 0.5F, static_cast<float>(kHeight - y) - 0.5F};
  };
  canvas.view({}, {kWidth, kHeight});
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const Cell kind = cell(scene_, x, y);
      if (kind == kEmpty || kind == kOpenDoor) continue;
      const Ink ink = kind == kWall   ? Ink::scenery
                      : kind == kLava ? Ink::hazard
                      : kind == kGoal ? Ink::goal
                                      : Ink::detail;
      const Point at = centre(x, y);
      canvas.rectangle({at.x - 0.5F, at.y - 0.5F}, {at.x + 0.5F, at.y + 0.5F}, ink);
    }
  }
  const Pose& pose = scene_.pose;
  const Point at = centre(pose.x, pose.y);
  const Point ahead = centre(pose.x + kStepX[pose.direction], pose.y + kStepY[pose.direction]);
  canvas.circle(at, 0.3F, Ink::agent);
  canvas.line(at, {0.5F * (at.x + ahead.x), 0.5F * (at.y + ahead.y)}, 0.15F, Ink::agent);
}

void FourRoom::fields(Archive& archive) {
  archive.label("fourroom");
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const bool inside = x > 0 && x < kWidth - 1 && y > 0 && y < kHeight - 1;
      archive.expect(archive.field(layout_.cells[y][x], kClosedDoor) == kWall || inside);
    }
  }
  archive.field(layout_.goal_row, 1, kRoomRows);
  archive.field(scene_.pose.x, 1, kWidth - 2);
  archive.field(scene_.pose.y, 1, kRoomRows);
  archive.field(scene_.pose.direction, 0, 3);
  archive.field(scene_.door_open);
  archive.field(scene_.near_goal);
  archive.field(steps_, 0, kTimeLimit);
  if (archive.loading()) rendered_.fill(false);
}

}  // namespace rung
