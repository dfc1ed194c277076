#include "rung/lab/report.hpp"

#include "rung/lab/chart.hpp"

namespace rung::lab {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rung compare</title>
<style>
body { font: 15px/1.5 sans-serif; color: #222; background: #fff; max-width: 1140px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em }
h2 { font-size: 1.15em; margin-top: 2em }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.3em 0.8em; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 7em }
svg { max-width: 100%; height: auto; vertical-align: top; margin-bottom: 1em }
</style>
)";

Chart empty_chart(const Comparison& comparison, const std::string& title, bool shares) {
  return {title, "training " + comparison.layout.unit, comparison.layout.budget, shares};
}

// One curve, with a line for each teacher.
std::string by_teacher(const Comparison& comparison, int curve, const std::string& title) {
  Chart chart = empty_chart(comparison, title, curve == CurveLayout::kSolved);
  for (int teacher = 0; teacher < static_cast<int>(comparison.teachers.size()); ++teacher) {
    chart.series.push_back({comparison.teachers[teacher], comparison.curve(teacher, curve)});
  }
  return chart.svg();
}

std::string shares_chart(const Comparison& comparison, int teacher) {
  Chart chart = empty_chart(comparison, comparison.teachers[teacher], true);
  int curve = CurveLayout::kFirstShare;
  for (const std::string& band : comparison.layout.bands)
    chart.series.push_back({band, comparison.curve(teacher, curve++)});
  return chart.svg();
}

std::string table(const Comparison& comparison) {
  std::string html = "<div><table>\n";
  std::string cell = "th";
  for (const auto& row : comparison.table()) {
    html += "<tr>";
    for (const std::string& text : row)
      html.append("<")
          .append(cell)
          .append(">")
          .append(escape_markup(text))
          .append("</")
          .append(cell)
          .append(">");
    html += "</tr>\n";
    cell = "td";
  }
  return html + "</table></div>\n<p>" + kTableNote + "</p>\n";
}

}  // namespace

std::string solved_chart(const Comparison& comparison) {
  return by_teacher(comparison, CurveLayout::kSolved, "Lifetimes solved");
}

std::string report_page(const Comparison& comparison) {
  const CurveLayout& layout = comparison.layout;
  std::string html = kHead + ("<h1>" + escape_markup(comparison.heading) + "</h1>\n") +
                     table(comparison) + "<h2>Learning curves, with 95% intervals</h2>\n" +
                     solved_chart(comparison) +
                     by_teacher(comparison, CurveLayout::kScore, "Mean score");
  for (int curve = layout.first_return(); curve < layout.count(); ++curve)
    html += by_teacher(comparison, curve, "Mean " + layout.name(curve));
  html += "<h2>Each teacher's share of tasks</h2>\n";
  for (int teacher = 0; teacher < static_cast<int>(comparison.teachers.size()); ++teacher)
    html += shares_chart(comparison, teacher);
  return html + "</html>\n";
}

}  // namespace rung::lab
