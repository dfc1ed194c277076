// What an environment draws itself on, so that `rung play` can show it:
//
//   void draw(rung::Canvas& canvas) const {
//     canvas.view({-1, -1}, {1, 1});
//     canvas.circle({x, y}, 0.1F, rung::Ink::agent);
//   }
//
// Lengths are in the environment's own units, with y upwards. Later shapes cover earlier ones.
#pragma once

#include <cstdint>

namespace rung {

struct Point {
  float x = 0.0F;
  float y = 0.0F;
};

// What a shape stands for. The canvas chooses the colours.
enum class Ink : std::uint8_t { scenery, agent, goal, hazard, detail };

class Canvas {
 public:
  // The lower left and upper right corners of the picture. It comes before the shapes.
  virtual void view(Point low, Point high) = 0;
  virtual void line(Point from, Point to, float width, Ink ink) = 0;
  virtual void circle(Point centre, float radius, Ink ink) = 0;
  virtual void rectangle(Point low, Point high, Ink ink) = 0;

 protected:
  ~Canvas() = default;
};

}  // namespace rung
