#include "picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "rung/host/text.hpp"
#include "rung/lab/table.hpp"

namespace rung::suite {
namespace {

constexpr double kMargin = 16;
constexpr double kRowHeight = 30;
constexpr double kLeastColumnWidth = 58;
constexpr double kMeanWidth = 250;
// Colours and the axis of the means run from a quarter to four times.
constexpr double kMostDoublings = 2;

double doublings(double gain) {
  return std::clamp(std::log2(gain), -kMostDoublings, kMostDoublings);
}

// Orange for a loss and blue for a gain, which colour-blind readers can tell apart.
std::string colour_of(double gain) {
  const std::array<double, 3> full =
      gain >= 1 ? std::array{74.0, 150.0, 220.0} : std::array{236.0, 130.0, 50.0};
  const double strength = std::abs(doublings(gain)) / kMostDoublings;
  std::vector<std::string> channels;
  channels.reserve(full.size());
  for (const double channel : full)
    channels.push_back(host::fixed(246 + strength * (channel - 246), 0));
  return "rgb(" + host::join(channels, ",") + ")";
}

std::string short_number(double value) {
  return host::fixed(value, value >= 9.95 ? 0 : value >= 0.995 ? 1 : 2);
}

class Drawing {
 public:
  // `style` names classes of the style sheet in svg().
  void text(double x, double y, const char* style, const std::string& words) {
    body_ += "<text" + number("x", x) + number("y", y) + " class=\"" + style + "\">" +
             lab::escape_markup(words) + "</text>\n";
  }
  void box(double x, double y, double width, double height, const std::string& colour) {
    body_ += "<rect" + number("x", x) + number("y", y) + number("width", width) +
             number("height", height) + " fill=\"" + colour + "\"/>\n";
  }

  std::string svg(double width, double height) const {
    return "<svg xmlns=\"http://www.w3.org/2000/svg\"" + number("width", width) +
           number("height", height) + " viewBox=\"0 0 " + host::fixed(width, 1) + " " +
           host::fixed(height, 1) +
           "\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#1a1a1a\">\n"
           "<title>Steps to solve by teacher and family</title>\n"
           "<style>.title{font-size:15px;font-weight:bold}.bold{font-weight:bold}"
           ".middle{text-anchor:middle}.end{text-anchor:end}.small{font-size:8.5px}"
           ".head{font-size:11px}.faint{fill:#666}.unsolved{fill:#a01010;font-weight:bold}</"
           "style>\n"
           "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n" +
           body_ + "</svg>\n";
  }

 private:
  static std::string number(const char* name, double value) {
    return std::string(" ") + name + "=\"" + host::fixed(value, 1) + "\"";
  }

  std::string body_;
};

// Where the means and the families' columns start, and where those end.
struct Columns {
  double means;
  double families;
  double end;
};

void draw_cell(Drawing& drawing, const Standing& standing, double left, double top, double width) {
  const double middle = left + width / 2;
  if (standing.runs == 0) return drawing.text(middle, top + 18, "middle faint", "-");
  const lab::Estimate& gain = standing.gain;
  drawing.box(left + 1, top + 1, width - 2, kRowHeight - 2, colour_of(gain.value));
  drawing.text(middle, top + 14, "middle", host::fixed(gain.value, gain.value < 10 ? 2 : 1));
  drawing.text(middle, top + 25, "middle small",
               short_number(gain.low) + "–" + short_number(gain.high));
  if (standing.as_instances) drawing.text(left + 3, top + 10, "small", "†");
  if (standing.unsolved > 0)
    drawing.text(left + width - 3, top + 10, "end small unsolved",
                 std::to_string(standing.unsolved));
}

double mean_x(const Columns& columns, double gain) {
  constexpr double kAxisWidth = kMeanWidth - 70;
  return columns.means + 50 + kAxisWidth * (0.5 + 0.5 * doublings(gain) / kMostDoublings);
}

void draw_mean(Drawing& drawing, const lab::Estimate& gain, const Columns& columns, double top) {
  const double middle = top + kRowHeight / 2;
  const double one = mean_x(columns, 1);
  const double value = mean_x(columns, gain.value);
  const double low = mean_x(columns, gain.low);
  drawing.text(columns.means + 36, middle + 4, "end bold", host::fixed(gain.value, 2));
  drawing.box(std::min(one, value), middle - 7, std::abs(value - one), 14,
              colour_of(gain.value >= 1 ? 4 : 0.25));
  drawing.box(low, middle - 0.75, mean_x(columns, gain.high) - low, 1.5, "#1a1a1a");
}

// Returns where it ends.
double draw_part(Drawing& drawing, const Part& part, const Columns& columns, double top) {
  const auto rows = part.ranking();
  const double width = (columns.end - columns.families) / static_cast<double>(part.families.size());
  const auto left_of = [&](std::size_t family) {
    return columns.families + width * static_cast<double>(family);
  };
  drawing.text(kMargin, top + 16, "title",
               part.title + ", " + std::to_string(part.seeds) + " seeds");
  top += 56;
  drawing.text(mean_x(columns, 1), top - 20, "middle head", "geometric mean");
  for (const auto& [gain, label] :
       {std::pair(0.25, "¼"), {0.5, "½"}, {1, "1"}, {2, "2"}, {4, "4"}}) {
    drawing.text(mean_x(columns, gain), top - 6, "middle head faint", label);
    drawing.box(mean_x(columns, gain) - 0.5, top, 1, kRowHeight * static_cast<double>(rows.size()),
                gain == 1 ? "#888" : "#e4e4e4");
  }
  for (std::size_t family = 0; family < part.families.size(); ++family) {
    const double middle = left_of(family) + width / 2;
    drawing.text(middle, top - 20, "middle head", part.families[family]);
    drawing.text(middle, top - 6, "middle small faint",
                 host::fixed(part.baseline_steps[family].value / 1000, 0) + "k");
  }
  for (const TeacherStandings* row : rows) {
    drawing.text(columns.means, top + 19, row->teacher == "schedule" ? "end faint" : "end",
                 row->teacher);
    draw_mean(drawing, row->overall.gain, columns, top);
    for (std::size_t family = 0; family < part.families.size(); ++family)
      draw_cell(drawing, row->by_family[family], left_of(family), top, width);
    top += kRowHeight;
  }
  return top + kMargin;
}

}  // namespace

std::string picture(const std::vector<Part>& parts) {
  std::size_t longest_name = 0;
  std::size_t most_families = 10;  // Leaves room for the key.
  for (const Part& part : parts) {
    most_families = std::max(most_families, part.families.size());
    for (const TeacherStandings* row : part.ranking())
      longest_name = std::max(longest_name, row->teacher.size());
  }
  const double means = kMargin + 7 * static_cast<double>(longest_name);
  const double families = means + kMeanWidth;
  const Columns columns{means, families,
                        families + kLeastColumnWidth * static_cast<double>(most_families)};

  Drawing drawing;
  drawing.text(kMargin, 26, "title",
               "How many times fewer steps to solve than " + parts.at(0).baseline());
  drawing.text(
      kMargin, 44, "faint",
      "With 95% intervals over paired seeds. Under each family are that teacher's steps. Red "
      "counts unsolved runs, which cost twice the budget.");
  drawing.text(kMargin, 60, "faint",
               "A dash does not fit, and counts as 1. † met a box as 64 instances. The schedule "
               "is each family's own, and knows which way is harder.");
  double top = 76;
  for (const Part& part : parts) top = draw_part(drawing, part, columns, top);
  return drawing.svg(columns.end + kMargin, top);
}

}  // namespace rung::suite
