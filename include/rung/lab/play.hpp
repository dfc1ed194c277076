// One episode of a saved policy, kept step by step so that it can be shown.
#pragma once

#include "rung/host/stored.hpp"
#include "rung/lab/environment.hpp"
#include "rung/lab/table.hpp"

namespace rung::lab {

// What an environment's draw() drew.
class Sketch final : public Canvas {
 public:
  void view(Point low, Point high) override;
  void line(Point from, Point to, float width, Ink ink) override;
  void circle(Point centre, float radius, Ink ink) override;
  void rectangle(Point low, Point high, Ink ink) override;

  bool empty() const { return shapes_.empty(); }
  // In characters, for a terminal.
  std::string text(int most_columns = 78, int most_rows = 20) const;
  // As an SVG element that fills the one around it.
  std::string svg() const;
  // Height over width.
  double aspect() const { return (high_.y - low_.y) / static_cast<double>(high_.x - low_.x); }

 private:
  struct Shape {
    bool is_rectangle;  // Otherwise all that lies within `radius` of the line between the points.
    Point from, to;
    float radius;
    Ink ink;

    bool covers(Point point, Point cell) const;
  };

  void add(const Shape& shape);

  Point low_{-1.0F, -1.0F};
  Point high_{1.0F, 1.0F};
  std::vector<Shape> shapes_;
};

// The state after a step. An episode's first moment is its start, which has no action.
struct Moment {
  std::vector<float> observation;
  std::vector<float> action;  // A choice is its index.
  float reward = 0.0F;
  Sketch drawing{};
};

struct Playback {
  Task task;
  std::vector<Moment> moments{};
  Episode episode{};

  // A row for each moment.
  Table table() const;
  // The drawings as an SVG that plays by itself.
  std::string animation() const;
};

struct PlayOptions {
  std::optional<Task> task{};  // By default the target, or else a random task.
  std::uint64_t seed = 1;      // Of the episode. The lifetime's own is in the file.
};

// Actions are sampled if the environment's measure samples them.
Playback play(const Environment& environment, const host::Stored& checkpoint,
              const PlayOptions& options = {});

}  // namespace rung::lab
