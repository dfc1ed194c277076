#include "rung/lab/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "rung/lab/json.hpp"
#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

using host::fixed;

constexpr double kWidth = 560.0;
constexpr double kLeft = 56.0;
constexpr double kRight = kWidth - 24.0;
constexpr double kTop = 36.0;
constexpr double kBottom = 276.0;
constexpr double kLegendTop = kBottom + 58.0;
constexpr double kLegendPitch = 18.0;

// Okabe and Ito's colours, which colour-blind readers can tell apart; dashes once they repeat.
constexpr std::array<const char*, 7> kColours{"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                              "#cc79a7", "#56b4e9", "#333333"};

std::string stroke(std::size_t series) {
  return std::string("fill='none' stroke-width='2' stroke='") + kColours[series % kColours.size()] +
         "'" + (series >= kColours.size() ? " stroke-dasharray='6 3'" : "");
}

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const char* style = "") {
  return "<text x='" + fixed(x, 1) + "' y='" + fixed(y, 1) + "' text-anchor='" + anchor + "'" +
         style + ">" + escape_markup(text) + "</text>\n";
}

std::string point(double x, double y) { return fixed(x, 1) + "," + fixed(y, 1) + " "; }

// Maps values onto pixels, with ticks at round numbers.
struct Axis {
  double low, high, from, to;

  double pixel(double value) const { return from + (value - low) / (high - low) * (to - from); }
  double tick_step() const {
    const double rough = (high - low) / 5.0;
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    return power * (rough <= power * 1.001   ? 1.0
                    : rough <= power * 2.001 ? 2.0
                    : rough <= power * 5.001 ? 5.0
                                             : 10.0);
  }
  std::vector<double> ticks() const {
    std::vector<double> values;
    const double step = tick_step();
    const double first = std::ceil(low / step - 1e-6);
    for (int i = 0; (first + i) * step <= high + 1e-6 * step; ++i)
      values.push_back((first + i) * step + 0.0);
    return values;
  }
  std::string tick_text(double value) const {
    return fixed(value, std::max(0, -static_cast<int>(std::floor(std::log10(tick_step())))));
  }
};

Axis value_axis(const Chart& chart) {
  Axis axis{0.0, chart.shares ? 1.0 : 0.0, kBottom, kTop};
  for (const Series& series : chart.series) {
    for (const Estimate& estimate : series.points) {
      axis.low = std::min(axis.low, estimate.low);
      axis.high = std::max(axis.high, estimate.high);
    }
  }
  if (axis.high == axis.low) axis.high = 1.0;
  return axis;
}

std::string draw(const Series& series, std::size_t index, const Axis& y) {
  std::string line;
  std::string above;
  std::string below;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const double x = kLeft + (kRight - kLeft) * static_cast<double>(i + 1) /
                                 static_cast<double>(series.points.size());
    line += point(x, y.pixel(series.points[i].value));
    above += point(x, y.pixel(series.points[i].high));
    below.insert(0, point(x, y.pixel(series.points[i].low)));
  }
  return "<polygon opacity='0.18' fill='" + std::string(kColours[index % kColours.size()]) +
         "' points='" + above + below + "'/>\n<polyline " + stroke(index) + " points='" + line +
         "'/>\n";
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string out;
  for (const char letter : valid_utf8(text)) {
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      out += "&#" + std::to_string(letter) + ";";
    } else {
      out += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return out;
}

std::string Chart::svg() const {
  const Axis x{0.0, x_end, kLeft, kRight};
  const Axis y = value_axis(*this);
  const bool short_names = std::all_of(series.begin(), series.end(),
                                       [](const Series& one) { return one.name.size() < 32; });
  const std::size_t columns = short_names ? 2 : 1;
  const auto legend_y = [&](std::size_t index) {
    return kLegendTop +
           kLegendPitch * std::floor(static_cast<double>(index) / static_cast<double>(columns));
  };
  const std::string size = fixed(kWidth, 0) + " " + fixed(legend_y(series.size() + columns - 1), 0);
  std::string out =
      "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 " + size + "' width='" +
      fixed(kWidth, 0) + "' font-family='sans-serif' font-size='12' fill='#222'>\n<title>" +
      escape_markup(title) + "</title>\n<rect width='100%' height='100%' fill='#fff'/>\n" +
      label(kLeft, 20.0, "start", title, " font-size='14' font-weight='bold'");
  for (const double tick : y.ticks()) {
    out += "<polyline stroke='#ddd' points='" + point(kLeft, y.pixel(tick)) +
           point(kRight, y.pixel(tick)) + "'/>\n" +
           label(kLeft - 8.0, y.pixel(tick) + 4.0, "end",
                 shares ? fixed(100.0 * tick, 0) + "%" : y.tick_text(tick));
  }
  for (const double tick : x.ticks())
    out += label(x.pixel(tick), kBottom + 18.0, "middle", x.tick_text(tick));
  out += label((kLeft + kRight) / 2.0, kBottom + 36.0, "middle", x_label);
  for (std::size_t index = 0; index < series.size(); ++index) {
    const double left = kLeft + 250.0 * static_cast<double>(index % columns);
    const double top = legend_y(index);
    out += draw(series[index], index, y) + "<polyline " + stroke(index) + " points='" +
           point(left, top - 4.0) + point(left + 22.0, top - 4.0) + "'/>\n" +
           label(left + 28.0, top, "start", series[index].name);
  }
  return out + "</svg>\n";
}

}  // namespace rung::lab
