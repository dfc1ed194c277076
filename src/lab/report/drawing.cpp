// An environment's drawing, in characters and as SVG.
#include <algorithm>
#include <cmath>

#include "rung/core/finite.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/play.hpp"

namespace rung::lab {
namespace {

// In the order of Ink.
constexpr std::array<char, 5> kLetters{'#', '@', '*', '~', '+'};
constexpr std::array<const char*, 5> kColours{"#777", "#0072b2", "#009e73", "#d55e00", "#e69f00"};

std::string number(float value) { return host::shortest(value); }

}  // namespace

void Sketch::view(Point low, Point high) {
  if (!(low.x < high.x && low.y < high.y) || !all_usable(std::array{low.x, low.y, high.x, high.y}))
    return;
  low_ = low;
  high_ = high;
}

void Sketch::line(Point from, Point to, float width, Ink ink) {
  add({false, from, to, width / 2.0F, ink});
}

void Sketch::circle(Point centre, float radius, Ink ink) {
  add({false, centre, centre, radius, ink});
}

void Sketch::rectangle(Point low, Point high, Ink ink) {
  add({true,
       {std::min(low.x, high.x), std::min(low.y, high.y)},
       {std::max(low.x, high.x), std::max(low.y, high.y)},
       0.0F,
       ink});
}

void Sketch::add(const Shape& shape) {
  if (all_usable(std::array{shape.from.x, shape.from.y, shape.to.x, shape.to.y, shape.radius}))
    shapes_.push_back(shape);
}

// A shape that is thinner than a character's cell is taken as that wide, so that it shows.
bool Sketch::Shape::covers(Point point, Point cell) const {
  if (is_rectangle) {
    const auto within = [](float value, float low, float high, float least) {
      return std::abs(value - (low + high) / 2.0F) <= std::max(high - low, least) / 2.0F;
    };
    return within(point.x, from.x, to.x, cell.x) && within(point.y, from.y, to.y, cell.y);
  }
  const Point along{to.x - from.x, to.y - from.y};
  const Point gap{point.x - from.x, point.y - from.y};
  const float squared = along.x * along.x + along.y * along.y;
  const float share =
      squared > 0.0F ? std::clamp((gap.x * along.x + gap.y * along.y) / squared, 0.0F, 1.0F) : 0.0F;
  const Point off{gap.x - share * along.x, gap.y - share * along.y};
  return std::hypot(off.x, off.y) <= radius ||
         (std::abs(off.x) <= cell.x / 2.0F && std::abs(off.y) <= cell.y / 2.0F);
}

std::string Sketch::text(int most_columns, int most_rows) const {
  // A character is about twice as tall as it is wide.
  const double wanted_rows = most_columns * aspect() / 2.0;
  const int rows = static_cast<int>(std::clamp(std::round(wanted_rows), 1.0, 1.0 * most_rows));
  const int columns =
      static_cast<int>(std::clamp(std::round(2.0 * rows / aspect()), 1.0, 1.0 * most_columns));
  const Point cell{(high_.x - low_.x) / static_cast<float>(columns),
                   (high_.y - low_.y) / static_cast<float>(rows)};
  std::string out;
  for (int row = 0; row < rows; ++row) {
    std::string line(columns, ' ');
    for (int column = 0; column < columns; ++column) {
      const Point centre{low_.x + (static_cast<float>(column) + 0.5F) * cell.x,
                         high_.y - (static_cast<float>(row) + 0.5F) * cell.y};
      for (const Shape& shape : shapes_) {
        if (shape.covers(centre, cell)) line[column] = kLetters.at(static_cast<int>(shape.ink));
      }
    }
    out += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return out;
}

std::string Sketch::svg() const {
  // SVG's y runs downwards.
  std::string out = "<svg viewBox='" + number(low_.x) + " " + number(-high_.y) + " " +
                    number(high_.x - low_.x) + " " + number(high_.y - low_.y) + "'>";
  for (const Shape& shape : shapes_) {
    const std::string colour = kColours.at(static_cast<int>(shape.ink));
    out += "<path d='M" + number(shape.from.x) + " " + number(-shape.from.y);
    if (shape.is_rectangle) {
      out += "H" + number(shape.to.x) + "V" + number(-shape.to.y) + "H" + number(shape.from.x) +
             "z' fill='" + colour + "'/>";
    } else {
      out += "L" + number(shape.to.x) + " " + number(-shape.to.y) + "' stroke='" + colour +
             "' stroke-width='" + number(2.0F * shape.radius) + "'/>";
    }
  }
  return out + "</svg>";
}

std::string Playback::animation() const {
  if (moments.empty() || moments[0].drawing.empty())
    throw host::Error("the environment has no draw(), so there is no picture to write");
  // A long episode shows every few steps. The last picture stays for a second.
  constexpr std::size_t kMostPictures = 500;
  const std::size_t stride = (moments.size() + kMostPictures - 1) / kMostPictures;
  const std::size_t pictures = (moments.size() - 1 + stride - 1) / stride + 1;
  const double interval = std::clamp(8.0 / static_cast<double>(pictures), 0.02, 0.15);
  const double seconds = interval * static_cast<double>(pictures) + 1.0;
  const auto key = [&](std::size_t picture) {
    return host::fixed(
        picture == pictures ? 1.0 : interval * static_cast<double>(picture) / seconds, 5);
  };
  const std::string height = host::fixed(std::min(640.0 * moments[0].drawing.aspect(), 640.0), 0);
  std::string out = "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 640 " +
                    height +
                    "' width='640' stroke-linecap='round'>\n<title>One episode</title>\n"
                    "<rect width='100%' height='100%' fill='#fff'/>\n";
  for (std::size_t picture = 0; picture < pictures; ++picture) {
    // A viewer that does not animate shows the last picture.
    out += std::string("<g visibility='") + (picture + 1 == pictures ? "visible" : "hidden") +
           "'><animate attributeName='visibility' values='hidden;visible;hidden' keyTimes='0;" +
           key(picture) + ";" + key(picture + 1) + "' dur='" + host::fixed(seconds, 2) +
           "s' calcMode='discrete' repeatCount='indefinite'/>" +
           moments[std::min(picture * stride, moments.size() - 1)].drawing.svg() + "</g>\n";
  }
  return out + "</svg>\n";
}

}  // namespace rung::lab
