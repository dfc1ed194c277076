// The results of several teachers on the same seeds, and what is made from them.
#pragma once

#include "rung/lab/experiment.hpp"
#include "rung/lab/statistics.hpp"

namespace rung::lab {

// Curves are taken at this many equal parts of the budget.
inline constexpr int kCurvePoints = 50;

struct Trace {
  LifetimeResult result;
  // For each curve, its value at each point.
  std::vector<std::vector<double>> curves;
};

// The curves of one problem, in order: the score; whether it is solved; the share of each band of
// tasks in the episodes since the last point; and, for a few discrete tasks, the return on each.
struct CurveLayout {
  static constexpr int kScore = 0;
  static constexpr int kSolved = 1;
  static constexpr int kFirstShare = 2;

  CurveLayout(const Environment& environment, const Problem& problem);

  int first_return() const { return kFirstShare + static_cast<int>(bands.size()); }
  int count() const { return first_return() + (has_returns ? static_cast<int>(bands.size()) : 0); }
  std::string name(int curve) const;
  int band_of(const Task& task) const;

  TaskSpace space;  // With the environment's own bounds.
  std::vector<std::string> bands;
  bool has_returns = false;
  std::string unit;  // Of the budget.
  double budget = 0.0;
};

Trace run_trace(const Environment& environment, const Entrant& entrant, std::uint64_t seed,
                const CurveLayout* curves);

struct Comparison {
  std::string heading;
  CurveLayout layout;
  std::vector<std::string> teachers;
  std::vector<std::vector<Trace>> traces;  // By teacher, then by seed.

  std::vector<Estimate> curve(int teacher, int index) const;
  // The column names, then a row for each teacher.
  std::vector<std::vector<std::string>> table() const;
  std::string curves_csv() const;
};

}  // namespace rung::lab
