#include "standings.hpp"

#include <algorithm>

#include "rung/host/error.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/table.hpp"

namespace rung::suite {
namespace {

constexpr const char* kKey =
    "'s steps to solve over the teacher's, as a geometric mean over paired\n"
    "seeds, with its 95% interval. An unsolved run costs twice the budget, and their number is in\n"
    "parentheses. A teacher that does not fit a family (-) counts as 1 there. With †, the teacher\n"
    "met a box as 64 drawn instances. `schedule` is each family's own, and no rival.\n";

std::string cell(const Standing& standing) {
  if (standing.runs == 0) return "-";
  return standing.gain.text(2) + (standing.as_instances ? " †" : "") +
         (standing.unsolved > 0 ? " (" + std::to_string(standing.unsolved) + ")" : "");
}

lab::Table overview(const Part& part) {
  lab::Table table{{"Teacher", "Geometric mean", "Families", "Unsolved", "Worst family"}};
  for (const TeacherStandings* row : part.ranking()) {
    const Standing* worst = nullptr;
    int fitted = 0;
    for (const Standing& standing : row->by_family) {
      if (standing.runs == 0) continue;
      ++fitted;
      if (worst == nullptr || standing.gain.value < worst->gain.value) worst = &standing;
    }
    if (worst == nullptr) continue;
    table.rows.push_back(
        {row->teacher, row->overall.gain.text(2), std::to_string(fitted),
         std::to_string(row->overall.unsolved) + " of " + std::to_string(row->overall.runs),
         host::fixed(worst->gain.value, 2) + " on " +
             part.families[worst - row->by_family.data()]});
  }
  return table;
}

lab::Table by_family(const Part& part) {
  lab::Table table{{"Teacher"}, {{part.baseline() + "'s steps, in thousands"}}};
  table.columns.insert(table.columns.end(), part.families.begin(), part.families.end());
  for (const lab::Estimate& steps : part.baseline_steps)
    table.rows[0].push_back(host::fixed(steps.value / 1000.0, 0));
  for (const TeacherStandings* row : part.ranking()) {
    lab::Table::Row& cells = table.rows.emplace_back(1, row->teacher);
    for (const Standing& standing : row->by_family) cells.push_back(cell(standing));
  }
  return table;
}

lab::Table obstacles(const Part& part) {
  lab::Table table{{"Teacher", "Why it first did not fit"}};
  for (const TeacherStandings& row : part.teachers) {
    if (!row.obstacle.empty()) table.rows.push_back({row.teacher, row.obstacle});
  }
  return table;
}

}  // namespace

void Part::add(const std::string& teacher, const std::vector<Outcomes>& outcomes) {
  if (teachers.empty()) {
    for (const Outcomes& family : outcomes) {
      lab::Values& costs = baseline_costs_.emplace_back();
      for (const Outcome& outcome : family) {
        if (outcome.ending == Ending::unfit)
          throw host::Error("the baseline must fit every family: " + outcome.obstacle);
        costs.push_back(outcome.cost());
      }
      baseline_steps.push_back(lab::mean_of(costs, lab::Mean::geometric));
    }
  }
  TeacherStandings& row = teachers.emplace_back(TeacherStandings{teacher});
  std::vector<lab::PairedValues> pairs;
  for (std::size_t family = 0; family < outcomes.size(); ++family) {
    Standing& standing = row.by_family.emplace_back();
    lab::Values costs = baseline_costs_[family];
    for (std::size_t seed = 0; seed < costs.size(); ++seed) {
      const Outcome& outcome = outcomes[family][seed];
      if (outcome.ending == Ending::unfit) {
        if (row.obstacle.empty()) row.obstacle = families[family] + ": " + outcome.obstacle;
        continue;
      }
      costs[seed] = outcome.cost();
      ++standing.runs;
      standing.unsolved += outcome.ending == Ending::unsolved ? 1 : 0;
      standing.as_instances |= outcome.as_instances;
    }
    standing.gain = lab::ratio_of_means(baseline_costs_[family], costs, lab::Mean::geometric);
    pairs.push_back({baseline_costs_[family], costs});
    row.overall.runs += standing.runs;
    row.overall.unsolved += standing.unsolved;
  }
  row.overall.gain = lab::geometric_mean_of_ratios(pairs, lab::Mean::geometric);
}

std::vector<const TeacherStandings*> Part::ranking() const {
  std::vector<const TeacherStandings*> rows;
  for (const TeacherStandings& row : teachers) {
    if (row.overall.runs > 0) rows.push_back(&row);
  }
  std::stable_sort(rows.begin(), rows.end(), [](const auto* first, const auto* second) {
    return first->overall.gain.value > second->overall.gain.value;
  });
  return rows;
}

std::string markdown(const std::vector<Part>& parts) {
  std::string text = "Each figure is `" + parts.at(0).baseline() + "`" + kKey;
  for (const Part& part : parts) {
    text += "\n## " + part.title + ", " + std::to_string(part.seeds) + " seeds\n";
    for (const lab::Table& table : {overview(part), by_family(part), obstacles(part)}) {
      if (!table.rows.empty()) text += "\n" + table.markdown();
    }
  }
  return text;
}

}  // namespace rung::suite
