// How many times fewer steps each teacher needed than a baseline, as numbers and as Markdown.
#pragma once

#include "results.hpp"
#include "rung/lab/statistics.hpp"

namespace rung::suite {

// One teacher's outcomes on one family, by seed.
using Outcomes = std::vector<Outcome>;

// Seeds on which the teacher does not fit count as the baseline's, and not among the runs.
struct Standing {
  lab::Estimate gain{1.0, 1.0, 1.0};
  int runs = 0;
  int unsolved = 0;
  bool as_instances = false;
};

struct TeacherStandings {
  std::string teacher;
  std::vector<Standing> by_family{};
  Standing overall{};      // The geometric mean over the families.
  std::string obstacle{};  // The first reason why it did not fit.
};

// The held-out families, or the training ones.
class Part {
 public:
  std::string title;
  std::vector<std::string> families{};
  int seeds = 0;
  std::vector<lab::Estimate> baseline_steps{};  // For each family.
  std::vector<TeacherStandings> teachers{};

  // Takes the outcomes for each family. The first teacher that is added is the baseline.
  void add(const std::string& teacher, const std::vector<Outcomes>& outcomes);
  const std::string& baseline() const { return teachers.at(0).teacher; }
  // The teachers that fit somewhere, from the best.
  std::vector<const TeacherStandings*> ranking() const;

 private:
  std::vector<lab::Values> baseline_costs_;
};

std::string markdown(const std::vector<Part>& parts);

}  // namespace rung::suite
