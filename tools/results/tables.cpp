// Prints the tables of docs/results.md from the files of `make results`: rung-tables FOLDER.
// It also writes the plot of gain against training lifetimes into that folder.
#include <algorithm>
#include <cstdio>

#include "rung/host/csv.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/chart.hpp"
#include "rung/lab/comparison.hpp"

namespace rung::lab {
namespace {

using Names = std::vector<std::string>;
using Teachers = std::vector<TeacherRuns>;

constexpr auto kEpisodes = &LifetimeResult::episodes_to_solve;
constexpr auto kSteps = &LifetimeResult::steps_to_solve;
constexpr auto kScore = &LifetimeResult::final_score;
constexpr int kShippedLifetimes = 12000;

std::string code(const std::string& name) { return "`" + name + "`"; }

// A teacher with a model goes by the name of the model's file.
std::string short_label(std::string_view label) {
  std::string name = host::split(label, "/").back();
  if (const std::size_t ending = name.find(".rung"); ending != std::string::npos)
    name.erase(ending, 5);
  return name;
}

Teachers pick(const Teachers& all, const Names& labels) {
  Teachers picked;
  for (const std::string& label : labels) {
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const TeacherRuns& runs) { return runs.label == label; });
    if (found == all.end()) throw host::Error("there are no runs of " + label);
    picked.push_back(*found);
  }
  return picked;
}

Estimate gain(const TeacherRuns& base, const TeacherRuns& runs) {
  return ratio_of_means(base.values(kEpisodes), runs.values(kEpisodes));
}

void show(const std::string& title, const Table& table) {
  std::printf("<!-- %s -->\n%s\n", title.c_str(), table.markdown().c_str());
}

void episode_table(const std::string& title, const Teachers& teachers, const Teachers& bases) {
  Table table{{"Teacher", "Solved", "Episodes", "Thousand steps"}};
  for (const TeacherRuns& base : bases) table.columns.push_back("Over " + code(base.label));
  for (const TeacherRuns& runs : teachers) {
    table.rows.push_back({code(runs.label), runs.solved(), mean_of(runs.values(kEpisodes)).text(0),
                          mean_of(runs.values(kSteps, 1e-3)).text(0)});
    for (const TeacherRuns& base : bases) table.rows.back().push_back(gain(base, runs).text(2));
  }
  show(title, table);
}

void step_table(const std::string& title, const Teachers& teachers) {
  Table table{{"Teacher", "Solved", "Thousand steps", "Share of the first's", "Final score"}};
  for (const TeacherRuns& runs : teachers) {
    table.rows.push_back(
        {code(runs.label), runs.solved(),
         mean_of(runs.values(kSteps, 1e-3), Mean::geometric).text(1),
         ratio_of_means(runs.values(kSteps), teachers[0].values(kSteps), Mean::geometric).text(2),
         mean_of(runs.values(kScore)).text(2)});
  }
  show(title, table);
}

void score_table(const std::string& title, const Teachers& teachers) {
  Table table{{"Teacher", "Solved", "Final score"}};
  for (const TeacherRuns& runs : teachers)
    table.rows.push_back({code(runs.label), runs.solved(), mean_of(runs.values(kScore)).text(3)});
  show(title, table);
}

class Results {
 public:
  explicit Results(std::string folder) : folder_(std::move(folder)) {}

  void show_all() const {
    four_room();
    const Teachers figure = load({"figure-3"});
    episode_table("figure-3", figure, pick(figure, {"random"}));
    curve_table("figure-3", "return", {"500", "1000", "2000", "5000"}, 2);
    curve_table("figure-3", "share", {"200", "500", "1000", "2000", "5000"}, 2);

    for (const char* name :
         {"pointmass-uniform", "pointmass-hard", "pointmass-sd-1", "cartpole-wide",
          "cartpole-three", "spdl", "recall-lstm", "recall-memoryless"}) {
      step_table(name, load({name}));
    }
    curve_table("cartpole-three", "score", {"1024", "2048", "5120", "25600"}, 0);
    curve_table("cartpole-three", "share", {"1024", "5120", "25600"}, 2);
    score_table("hypercube", load({"hypercube"}));
    Names unseen;
    for (int target = 1; target <= 10; ++target)
      unseen.push_back("unseen-" + std::to_string(target));
    score_table("unseen", load(unseen));
    const Teachers dock = load({"dock"});
    episode_table("dock", dock, pick(dock, {"uniform", "learnability"}));
  }

 private:
  // Calls `use` at each row under the header.
  template <class Use>
  void read(const std::string& name, Use use) const {
    const std::string path = folder_ + "/" + name + ".csv";
    const std::string text = host::read_file(path, 256);
    host::CsvReader reader(path, text);
    for (reader.next(); reader.next();) use(reader);
  }

  // The files are those of compare --runs.
  Teachers load(const Names& names) const {
    Teachers all;
    for (const std::string& name : names) {
      read(name, [&](host::CsvReader& row) {
        const std::string label = short_label(row.field(0));
        const auto found = std::find_if(
            all.begin(), all.end(), [&](const TeacherRuns& runs) { return runs.label == label; });
        (found != all.end() ? *found : all.emplace_back(TeacherRuns{label}))
            .results.push_back({row.whole_number(1, "seed"), row.whole_number(2, "solved") == 1,
                                row.whole_number(3, "episodes_to_solve"),
                                row.whole_number(4, "steps_to_solve"),
                                row.number(5, "final_score")});
      });
    }
    return all;
  }

  // A row for each teacher and each curve whose name starts so, and a column for each time.
  void curve_table(const std::string& name, const std::string& start, const Names& times,
                   int decimals) const {
    Table table{{"Teacher", ""}};
    table.columns.insert(table.columns.end(), times.begin(), times.end());
    read(name + "-curves", [&](host::CsvReader& row) {
      const auto time = std::find(times.begin(), times.end(), row.field(2));
      if (row.field(1).rfind(start, 0) != 0 || time == times.end()) return;
      const Table::Row names{code(short_label(row.field(0))), std::string(row.field(1))};
      if (table.rows.empty() || !std::equal(names.begin(), names.end(), table.rows.back().begin()))
        table.rows.emplace_back(names).resize(table.columns.size());
      table.rows.back()[2 + (time - times.begin())] =
          Estimate{row.number(3, "mean"), row.number(4, "low"), row.number(5, "high")}.text(
              decimals);
    });
    show(name + " " + start, table);
  }

  void four_room() const {
    const Teachers all = load({"headline", "budgets", "contexts", "ablation"});
    episode_table("headline", load({"headline"}), pick(all, {"random", "uniform", "learnability"}));
    episode_table("budgets", load({"budgets"}), pick(all, {"uniform", "learnability"}));
    episode_table(
        "ablation",
        pick(all, {"mmacl-online", "paper-none", "paper-trajectories", "mmacl-paper",
                   "twenty-weights:spread=0", "twenty-weights", "rates-only-300", "mmacl-300",
                   "rates-only-1440", "mmacl-1440", "mmacl:spread=0", "mmacl"}),
        pick(all, {"random"}));
    for (const char* name : {"target-1", "target-3", "rate-0.0005", "rate-0.002"})
      episode_table(name, load({name}), pick(load({name}), {"uniform"}));

    const TeacherRuns uniform = pick(all, {"uniform"})[0];
    Chart chart{"Speed-up over uniform, with 95% intervals", "training lifetimes",
                kShippedLifetimes};
    chart.log_x = true;
    chart.series.push_back({"mmacl", {}});
    for (const int lifetimes : {10, 30, 100, 150, 300, 1440, kShippedLifetimes}) {
      const std::string suffix =
          lifetimes == kShippedLifetimes ? "" : "-" + std::to_string(lifetimes);
      chart.series[0].points.push_back(gain(uniform, pick(all, {"mmacl" + suffix})[0]));
      chart.series[0].places.push_back(lifetimes);
    }
    for (const TeacherRuns& level : pick(all, {"learnability", "random"})) {
      const Estimate flat = gain(uniform, level);
      chart.series.push_back({level.label, {flat, flat}, {10.0, kShippedLifetimes}});
    }
    host::replace_file(folder_ + "/gain.svg", chart.svg());
  }

  std::string folder_;
};

}  // namespace
}  // namespace rung::lab

int main(int argc, char** argv) try {
  rung::lab::Results(argc > 1 ? argv[1] : ".").show_all();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
