#include "rung/envs/four_room.hpp"

#include <algorithm>
#include <memory>

#include "support/catch.hpp"

using namespace rung;

namespace {

constexpr std::string_view kLetters = "?.#~DdG";

std::unique_ptr<FourRoom> fixed_rooms() {
  constexpr std::array<std::string_view, 7> kRows{"#################",  //
                                                  "#...#.~.#...#...#",  //
                                                  "#.#.#...#...#...#",  //
                                                  "#...........D...#",  //
                                                  "#..##..~#...#...#",  //
                                                  "#...#.~.#...#...#",  //
                                                  "#################"};
  FourRoom::Layout layout;
  layout.goal_row = 3;
  for (int y = 0; y < 7; ++y) {
    for (int x = 0; x < 17; ++x)
      layout.cells[y][x] = static_cast<FourRoom::Cell>(kLetters.find(kRows[y][x]));
  }
  auto rooms = std::make_unique<FourRoom>();
  rooms->set_layout(layout);
  return rooms;
}

std::string picture(const FourRoom::Observation& view) {
  std::string text;
  for (int cell = 0; cell < 49; ++cell)
    text += std::string(1, kLetters[view[cell]]) + (cell % 7 == 6 ? " " : "");
  return text;
}

// l, r, f and t are the actions.
Step<FourRoom::Observation> play(FourRoom& rooms, const std::string& moves) {
  Rng rng;
  Step<FourRoom::Observation> step{};
  for (const char move : moves) {
    REQUIRE((!step.terminated && !step.truncated));
    step = rooms.step({static_cast<int>(std::string_view("lrft").find(move))}, rng);
  }
  return step;
}

}  // namespace

TEST_CASE("a closed door hides the goal, blocks the way, and opens", "[envs]") {
  const auto rooms = fixed_rooms();
  REQUIRE(picture(rooms->reset_at(2, {10, 3, 0})) ==
          "??????? ??????? ??????? ??????? ###D### #.....# #.....# ");
  play(*rooms, "fff");
  REQUIRE(rooms->pose().x == 11);
  REQUIRE(picture(play(*rooms, "t").observation) ==
          "??????? ####### #..G..# #.....# #.....# ###d### #.....# ");
  const auto last = play(*rooms, "ffff");
  REQUIRE((last.terminated && last.success && !last.truncated));
  REQUIRE(last.reward == Approx(1.0 - 0.9 * 8 / 200));
}

TEST_CASE("the agent's right hand is towards the last column, and only its own goal shows",
          "[envs]") {
  const auto rooms = fixed_rooms();
  REQUIRE(picture(rooms->reset_at(3, {6, 3, 0})) ==
          "###D### #.....# #..G..# #.....# ###.### #...~.# #~...~# ");
  REQUIRE(play(*rooms, "ffff").success);
  rooms->reset_at(1, {6, 3, 0});
  REQUIRE(!play(*rooms, "ffff").terminated);
}

TEST_CASE("lava ends an episode with nothing, and step 200 truncates it", "[envs]") {
  const auto rooms = fixed_rooms();
  rooms->reset_at(1, {7, 3, 0});
  const auto burnt = play(*rooms, "rf");
  REQUIRE((burnt.terminated && !burnt.success && burnt.reward == 0.0F));
  rooms->reset_at(0, {1, 1, 0});
  const auto last = play(*rooms, std::string(200, 'l'));
  REQUIRE((last.truncated && !last.terminated));
}

TEST_CASE("layouts and starts follow the definition", "[envs]") {
  const auto rooms = fixed_rooms();
  for (int seed = 0; seed < 100; ++seed) {
    Rng rng(seed);
    rooms->start_lifetime(rng);
    const auto count = [&](int x, FourRoom::Cell kind) {
      const auto& cells = rooms->layout().cells;
      return std::count_if(cells.begin() + 1, cells.end() - 1,
                           [&](const auto& row) { return row[x] == kind; });
    };
    REQUIRE(count(6, FourRoom::kLava) + count(7, FourRoom::kLava) == 3);
    const auto blocks = count(2, FourRoom::kWall) + count(3, FourRoom::kWall);
    REQUIRE((blocks >= 1 && blocks <= 3));
    REQUIRE((count(4, FourRoom::kEmpty) == 1 && count(8, FourRoom::kEmpty) == 1 &&
             count(12, FourRoom::kClosedDoor) == 1));
    for (const auto& row : rooms->layout().cells) {
      if (row[4] == FourRoom::kEmpty) REQUIRE(row[3] == FourRoom::kEmpty);
      if (row[8] == FourRoom::kEmpty) REQUIRE(row[7] == FourRoom::kEmpty);
    }
    rooms->reset(seed % 4, rng);
    REQUIRE(rooms->pose().x == std::array{1, 5, 9, 5}[seed % 4]);
  }
}
