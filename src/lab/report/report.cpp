#include "rung/lab/report.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "rung/host/text.hpp"
#include "rung/lab/chart.hpp"

namespace rung::lab {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 sans-serif; color: #222; background: #fff; max-width: 1800px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere }
h2 { font-size: 1.2em; margin: 2em 0 0.3em }
h3 { font-size: 1em; margin: 1em 0 0; padding-top: 0.5em; border-top: 1px solid #ddd; overflow-wrap: anywhere }
p { max-width: 60em; margin: 0.5em 0 }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.3em 0.8em; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 7em; position: sticky; left: 0; background: #fff }
.charts, .maps { display: grid; gap: 0.5em 1em }
.charts { grid-template-columns: repeat(auto-fill, minmax(min(100%, 335px), 1fr)) }
.maps { grid-template-columns: repeat(auto-fit, minmax(min(100%, 255px), 1fr)) }
div > svg { width: 100%; max-width: 480px; height: auto }
p > svg { max-width: 100% }
@media (max-width: 700px) {
  table { font-size: 11px; line-height: 1.3 }
  th, td { padding: 0.4em 0.3em; white-space: normal; vertical-align: top }
  th:first-child, td:first-child { min-width: 6em }
}
</style>
)";

std::string x_label(const Comparison& comparison) { return "training " + comparison.timeline.unit; }

// One curve, with a line for each teacher.
std::string by_teacher(const Comparison& comparison, const std::string& curve,
                       const std::string& title, bool shares = false) {
  Chart chart{title, x_label(comparison), comparison.timeline.length, shares};
  for (const TeacherRuns& runs : comparison.teachers)
    chart.series.push_back({runs.label, runs.curve(curve)});
  // It has no lower limit, and below 0 it only says that the critic is of no use yet.
  if (curve == "explained variance") chart.floor = -1.0;
  return chart.svg();
}

// The names of the curves that are not 0 throughout.
std::set<std::string> telling_curves(const Comparison& comparison) {
  std::set<std::string> names;
  for (const TeacherRuns& runs : comparison.teachers) {
    for (const Curves& curves : runs.curves) {
      for (const auto& [name, values] : curves) {
        if (std::any_of(values.begin(), values.end(), [](double v) { return std::abs(v) > 0.0; }))
          names.insert(name);
      }
    }
  }
  return names;
}

// The telling curves whose names start in one of these ways.
std::string charts(const Comparison& comparison, const std::set<std::string>& telling,
                   const std::vector<std::string>& starts) {
  std::string html;
  for (const std::string& start : starts) {
    for (const std::string& name : telling) {
      if (name.rfind(start, 0) != 0) continue;
      const bool shares = name.rfind("success on", 0) == 0 || name == "training success";
      html += by_teacher(comparison, name, "Mean " + name, shares);
    }
  }
  return html;
}

// A map for each axis and teacher. `shade` reads one band at one time, given its episodes
// as a multiple of an even share.
template <class Shade>
std::string heat_maps(const Comparison& comparison, Shade shade) {
  std::string html;
  const std::vector<TaskAxis>& axes = comparison.timeline.axes;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    html += "<h3>" + escape_markup(axes[axis].name) + "</h3>\n<div class='maps'>\n";
    for (const TeacherRuns& runs : comparison.teachers) {
      HeatChart chart{runs.label, x_label(comparison), comparison.timeline.length, axes[axis]};
      for (const std::vector<Tally>& bands : runs.maps.at(axis)) {
        Tally all;
        for (const Tally& band : bands) all += band;
        Values& shades = chart.shades.emplace_back();
        for (int band = 0; band < axes[axis].bands; ++band) {
          const Tally& tally = bands[band];
          const double multiple = tally.episodes / all.episodes / axes[axis].even_share(band);
          shades.push_back(tally.episodes > 0.0 ? shade(tally, multiple) : NAN);
        }
      }
      html += chart.svg();
    }
    html += "</div>\n";
  }
  return html;
}

std::string practice(const Comparison& comparison) {
  // As multiples of an even share. All axes have equally many bands.
  constexpr double kLightest = 0.25;
  const double bands = comparison.timeline.axes[0].bands;
  const double darkest = std::min(bands, 6.0);
  return "<h2>Where each teacher went</h2>\n<p>Each column shows how the episodes of that time "
         "were shared out, over all lifetimes, against an even share. White means none, and a red "
         "mark is the target.</p>\n<p>" +
         shade_key("a quarter", host::fixed(darkest, 0) + " times") + "</p>\n" +
         heat_maps(comparison, [&](const Tally& /*band*/, double multiple) {
           return std::log(multiple / kLightest) / std::log(darkest / kLightest);
         });
}

std::pair<double, double> range_of_returns(const Comparison& comparison) {
  double low = NAN;
  double high = NAN;
  for (const TeacherRuns& runs : comparison.teachers) {
    for (const HeatMap& map : runs.maps) {
      for (const std::vector<Tally>& bands : map) {
        for (const Tally& band : bands) {
          if (band.episodes == 0.0) continue;
          low = std::fmin(low, band.total_return / band.episodes);
          high = std::fmax(high, band.total_return / band.episodes);
        }
      }
    }
  }
  return {low, high};
}

std::string outcomes(const Comparison& comparison, bool by_success) {
  const auto range = by_success ? std::pair(0.0, 1.0) : range_of_returns(comparison);
  if (!(range.second > range.first)) return "";
  const int decimals =
      std::clamp(2 - static_cast<int>(std::floor(std::log10(range.second - range.first))), 0, 9);
  return std::string("<h2>How the learner did there</h2>\n<p>The ") +
         (by_success ? "success rate" : "mean return") + " of those same episodes.</p>\n<p>" +
         (by_success ? shade_key("0%", "100%")
                     : shade_key(host::fixed(range.first, decimals),
                                 host::fixed(range.second, decimals))) +
         "</p>\n" + heat_maps(comparison, [&](const Tally& band, double /*multiple*/) {
           const double mean = (by_success ? band.successes : band.total_return) / band.episodes;
           return (mean - range.first) / (range.second - range.first);
         });
}

std::string section(const std::string& title, const std::string& pictures) {
  if (pictures.empty()) return "";
  return "<h2>" + title + "</h2>\n<div class='charts'>\n" + pictures + "</div>\n";
}

}  // namespace

std::string solved_chart(const Comparison& comparison) {
  return by_teacher(comparison, "solved", "Lifetimes solved", true);
}

std::string report_page(const Comparison& comparison) {
  for (const TeacherRuns& runs : comparison.teachers) {
    if (runs.curves.empty()) throw host::Error("a report needs a comparison that was traced");
  }
  const std::set<std::string> telling = telling_curves(comparison);
  const std::string heading = escape_markup(comparison.heading);
  std::string html = kHead + ("<title>" + heading + "</title>\n<h1>" + heading + "</h1>\n");
  html += "<div class='table'>" + comparison.table().html() + "</div>\n<p>" +
          escape_markup(comparison.note) + "</p>\n";
  html += section("Learning curves, with 95% intervals",
                  (telling.count("solved") > 0 ? solved_chart(comparison) : "") +
                      charts(comparison, telling, {"score", "training "}));
  if (!comparison.timeline.axes.empty() && comparison.timeline.axes[0].bands > 1)
    html += practice(comparison) + outcomes(comparison, telling.count("training success") > 0);
  html += section("Each task, tried apart from the training",
                  charts(comparison, telling, {"return on ", "success on "}));
  html += section("The learner's updates",
                  charts(comparison, telling,
                         {"KL divergence", "clip fraction", "explained variance", "entropy"}));
  return html + "</html>\n";
}

}  // namespace rung::lab
