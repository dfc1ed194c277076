#include "rung/lab/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "rung/host/text.hpp"
#include "rung/lab/table.hpp"

namespace rung::lab {
namespace {

using host::fixed;

// Okabe and Ito's colours, which colour-blind readers can tell apart; dashes once they repeat.
constexpr std::array<const char*, 7> kColours{"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                              "#cc79a7", "#56b4e9", "#333333"};
// Yellow through green to blue. Each is darker than the last, so they also read in grey.
constexpr std::array<const char*, 10> kShades{"#fdf6c4", "#e6efa6", "#c0e39b", "#8fd2a0",
                                              "#5dbcab", "#38a0b3", "#2a7fb0", "#2a5ca0",
                                              "#263a82", "#161c52"};

std::string point(double x, double y) { return fixed(x, 1) + "," + fixed(y, 1) + " "; }

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const char* style = "") {
  return "<text x='" + fixed(x, 1) + "' y='" + fixed(y, 1) + "' text-anchor='" + anchor + "'" +
         style + ">" + escape_markup(text) + "</text>\n";
}

std::string opening(double width, double height, const std::string& title) {
  return "<svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 " + fixed(width, 0) +
         " " + fixed(height, 0) + "' width='" + fixed(width, 0) +
         "' font-family='sans-serif' font-size='12' fill='#222'>\n<title>" + escape_markup(title) +
         "</title>\n<rect width='100%' height='100%' fill='#fff'/>\n";
}

std::string shortened(const std::string& text, std::size_t most) {
  if (text.size() <= most) return text;
  std::size_t end = most - 1;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;
  return text.substr(0, end) + "\xE2\x80\xA6";
}

// Maps values onto pixels, with ticks at round numbers.
struct Axis {
  double low, high, from, to;
  int most_ticks = 5;
  bool logarithmic = false;

  double pixel(double value) const {
    value = std::max(value, low);
    const double share = logarithmic  ? std::log(value / low) / std::log(high / low)
                         : high > low ? (value - low) / (high - low)
                                      : 0.5;
    return from + share * (to - from);
  }
  double tick_step() const {
    const double rough = high > low ? (high - low) / most_ticks : 0.01;
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    return power * (rough <= power * 1.001   ? 1.0
                    : rough <= power * 2.001 ? 2.0
                    : rough <= power * 5.001 ? 5.0
                                             : 10.0);
  }
  Values ticks() const {
    if (high <= low) return {low};
    Values values;
    const double step = tick_step();
    const double first = std::ceil(low / step - 1e-6);
    for (int i = 0; i <= 2 * most_ticks; ++i) {
      const double value = logarithmic ? low * std::pow(10.0, i) : (first + i) * step + 0.0;
      if (value <= high + 1e-6 * step) values.push_back(value);
    }
    return values;
  }
  std::string tick_text(double value) const {
    const double step = logarithmic ? value : tick_step();
    if (value != 0.0 && step >= 1e6) return fixed(value / 1e6, 0) + "M";
    if (value != 0.0 && step >= 1e4) return fixed(value / 1e3, 0) + "k";
    if (value != 0.0 && step < 1e-4) return host::shortest(static_cast<float>(value));
    return fixed(value, std::clamp(-static_cast<int>(std::floor(std::log10(step))), 0, 4));
  }
};

std::string x_axis(const Axis& x, double bottom, const std::string& name) {
  std::string out;
  for (const double tick : x.ticks()) {
    out += "<polyline stroke='#888' points='" + point(x.pixel(tick), bottom) +
           point(x.pixel(tick), bottom + 4.0) + "'/>" +
           label(x.pixel(tick), bottom + 17.0, "middle", x.tick_text(tick));
  }
  return out + label((x.from + x.to) / 2.0, bottom + 34.0, "middle", name);
}

Axis value_axis(const Chart& chart, double bottom, double top) {
  Axis axis{0.0, chart.shares ? 1.0 : 0.0, bottom, top};
  for (const Series& series : chart.series) {
    for (const Estimate& estimate : series.points) {
      axis.low = std::fmin(axis.low, estimate.low);
      axis.high = std::fmax(axis.high, estimate.high);
    }
  }
  axis.low = std::max(axis.low, chart.floor);
  if (axis.high == axis.low) axis.high = 1.0;
  return axis;
}

std::string stroke(std::size_t series) {
  constexpr std::array<const char*, 4> kDashes{"none", "6 3", "2 2", "8 3 2 3"};
  return std::string("fill='none' stroke-width='2' stroke-linejoin='round' stroke='") +
         kColours[series % kColours.size()] + "' stroke-dasharray='" +
         kDashes[series / kColours.size() % kDashes.size()] + "'";
}

std::string draw(const Series& series, std::size_t index, const Axis& x, const Axis& y) {
  std::string line;
  std::string above;
  std::string below;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const Estimate& estimate = series.points[i];
    if (std::isnan(estimate.value)) continue;
    const double left =
        x.pixel(series.places.empty() ? x.high * static_cast<double>(i + 1) /
                                            static_cast<double>(series.points.size())
                                      : series.places[i]);
    line += point(left, y.pixel(estimate.value));
    above += point(left, y.pixel(estimate.high));
    below.insert(0, point(left, y.pixel(estimate.low)));
  }
  return "<polygon opacity='0.18' fill='" + std::string(kColours[index % kColours.size()]) +
         "' points='" + above + below + "'/>\n<polyline " + stroke(index) + " points='" + line +
         "'/>\n";
}

// One path for each shade, in units of a cell. Equal neighbours in time are joined.
std::string cells(const std::vector<Values>& shades, int bands) {
  const auto shade_at = [&](std::size_t time, int band) {
    const double shade = shades[time][band] * kShades.size();
    return std::isnan(shade) ? -1 : static_cast<int>(std::clamp(shade, 0.0, kShades.size() - 1.0));
  };
  std::array<std::string, kShades.size()> paths;
  for (int band = 0; band < bands; ++band) {
    for (std::size_t first = 0, last = 0; first < shades.size(); first = last) {
      const int shade = shade_at(first, band);
      while (last < shades.size() && shade_at(last, band) == shade) ++last;
      if (shade < 0) continue;
      paths[shade] += "M" + std::to_string(first) + " " + std::to_string(bands - 1 - band) + "H" +
                      std::to_string(last) + "v1H" + std::to_string(first) + "z";
    }
  }
  std::string out;
  for (std::size_t shade = 0; shade < paths.size(); ++shade) {
    if (!paths[shade].empty())
      out += std::string("<path fill='") + kShades[shade] + "' d='" + paths[shade] + "'/>\n";
  }
  return out;
}

// Stretches a grid of cells over the frame of two axes.
std::string grid(const std::vector<Values>& shades, int bands, const Axis& x, const Axis& y) {
  const std::string frame = "x='" + fixed(x.from, 0) + "' y='" + fixed(y.to, 0) + "' width='" +
                            fixed(x.to - x.from, 0) + "' height='" + fixed(y.from - y.to, 0) + "'";
  return "<svg " + frame + " viewBox='0 0 " + std::to_string(shades.size()) + " " +
         std::to_string(bands) + "' preserveAspectRatio='none' shape-rendering='crispEdges'>\n" +
         cells(shades, bands) + "</svg>\n<rect " + frame + " fill='none' stroke='#bbb'/>\n";
}

}  // namespace

std::string Chart::svg() const {
  constexpr double kWidth = 480.0;
  constexpr double kLeft = 52.0;
  constexpr double kBottom = 246.0;
  Axis x{0.0, x_end, kLeft, kWidth - 24.0, 5, log_x};
  if (log_x) x.low = std::pow(10.0, std::floor(std::log10(series.at(0).places.at(0))));
  const Axis y = value_axis(*this, kBottom, 36.0);
  const bool short_names = std::all_of(series.begin(), series.end(),
                                       [](const Series& one) { return one.name.size() < 26; });
  const std::size_t columns = short_names ? 2 : 1;
  const auto legend_y = [&](std::size_t index) {
    const std::size_t row = index / columns;
    return kBottom + 56.0 + 18.0 * static_cast<double>(row);
  };
  std::string out = opening(kWidth, legend_y(series.size() + columns - 1), title) +
                    label(kLeft, 20.0, "start", title, " font-size='14' font-weight='bold'");
  for (const double tick : y.ticks()) {
    out += "<polyline stroke='#ddd' points='" + point(x.from, y.pixel(tick)) +
           point(x.to, y.pixel(tick)) + "'/>\n" +
           label(kLeft - 8.0, y.pixel(tick) + 4.0, "end",
                 shares ? fixed(100.0 * tick, 0) + "%" : y.tick_text(tick));
  }
  out += x_axis(x, kBottom, x_label);
  for (std::size_t index = 0; index < series.size(); ++index) {
    const double left = kLeft + 205.0 * static_cast<double>(index % columns);
    const double top = legend_y(index);
    out += draw(series[index], index, x, y) + "<polyline " + stroke(index) + " points='" +
           point(left, top - 4.0) + point(left + 22.0, top - 4.0) + "'/>\n" +
           label(left + 28.0, top, "start", shortened(series[index].name, 62));
  }
  return out + "</svg>\n";
}

std::string HeatChart::svg() const {
  constexpr double kWidth = 340.0;
  constexpr double kTop = 26.0;
  const bool named = !axis.band_names.empty();
  const double bottom = kTop + (named ? std::max(100.0, 13.0 * axis.bands) : 144.0);
  const Axis x{0.0, x_end, named ? 76.0 : 48.0, kWidth - 18.0, 4};
  const Axis y{axis.low, axis.high, bottom, kTop, 4};
  std::string out = opening(kWidth, bottom + 42.0, title) +
                    label(x.from, 17.0, "start", shortened(title, 36), " font-weight='bold'") +
                    grid(shades, axis.bands, x, y) + x_axis(x, bottom, x_label);
  for (int band = 0; band < axis.bands && named; ++band) {
    out += label(x.from - 6.0, y.pixel(band + 0.5) + 4.0, "end",
                 shortened(axis.band_names[band], 11), " font-size='11'");
  }
  if (axis.target) {
    const double level = y.pixel(*axis.target);
    out += "<polygon fill='#d62728' points='" + point(x.to + 1.0, level) +
           point(x.to + 9.0, level - 5.0) + point(x.to + 9.0, level + 5.0) + "'/>\n";
  }
  for (const double tick : named ? Values() : y.ticks())
    out += label(x.from - 6.0, y.pixel(tick) + 4.0, "end", y.tick_text(tick));
  return out + "</svg>\n";
}

std::string shade_key(const std::string& lightest, const std::string& darkest) {
  std::vector<Values> shades;
  for (std::size_t shade = 0; shade < kShades.size(); ++shade)
    shades.push_back({(static_cast<double>(shade) + 0.5) / kShades.size()});
  return opening(340.0, 22.0, "From " + lightest + " to " + darkest) +
         grid(shades, 1, {0.0, 1.0, 90.0, 250.0}, {0.0, 1.0, 18.0, 4.0}) +
         label(84.0, 15.0, "end", lightest) + label(256.0, 15.0, "start", darkest) + "</svg>\n";
}

}  // namespace rung::lab
