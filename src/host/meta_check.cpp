#include "rung/host/meta_check.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rung/host/text.hpp"

namespace rung::host {
namespace {

constexpr double kTolerated = 1.1;
// A few pairs can agree by luck, so the decision adds two with the spread that is usual.
constexpr double kUsualPairs = 2.0;
constexpr double kUsualCostSd = 0.5;
constexpr double kUsualErrorSd = 0.15;

// Two points of Student's t. Past their tables, the formulas are within 0.5%.
double student_90(int freedom) {
  constexpr std::array<double, 4> kFirst{3.078, 1.886, 1.638, 1.533};
  return freedom <= 4 ? kFirst[freedom - 1] : 1.2816 + 0.86 / (freedom - 0.55);
}

double student_975(int freedom) {
  constexpr std::array<double, 4> kFirst{12.706, 4.303, 3.182, 2.776};
  return freedom <= 4 ? kFirst[freedom - 1] : 1.96 + 2.4 / (freedom - 1.1);
}

void list_costs(Archive& archive, std::vector<LifetimeCost>& costs) {
  int count = static_cast<int>(costs.size());
  const int stored = archive.field(count, 0, HeldOutCosts::kMostPairs);
  if (archive.loading()) costs.resize(stored);
  for (int i = 0; i < stored; ++i) {
    LifetimeCost unused;
    LifetimeCost& cost = i < static_cast<int>(costs.size()) ? costs[i] : unused;
    archive.expect(archive.field(cost.spent) >= 0.0F);
    archive.field(cost.solved);
  }
}

}  // namespace

MetaCheck MetaCheck::of(Basis basis, const std::vector<double>& log_gains) {
  MetaCheck check{basis, static_cast<int>(log_gains.size())};
  if (check.pairs < 2) return check;
  const double mean = std::accumulate(log_gains.begin(), log_gains.end(), 0.0) / check.pairs;
  double squares = 0.0;
  for (const double gain : log_gains) squares += (gain - mean) * (gain - mean);
  const int freedom = check.pairs - 1;
  const double margin = student_975(freedom) * std::sqrt(squares / freedom / check.pairs);
  check.gain = std::exp(mean);
  check.low = std::exp(mean - margin);
  check.high = std::exp(mean + margin);
  const double usual = basis == Basis::early_error ? kUsualErrorSd : kUsualCostSd;
  const double variance = (squares + kUsualPairs * usual * usual) / (freedom + kUsualPairs);
  check.kept = mean > 0.0 && mean - student_90(freedom) * std::sqrt(variance / check.pairs) >
                                 -std::log(kTolerated);
  return check;
}

std::string MetaCheck::text() const {
  if (pairs < 2) return "too few lifetimes to check a new model, so this is the general model";
  const std::string times = fixed(gain, 2) + " [" + fixed(low, 2) + ", " + fixed(high, 2) + "]";
  const std::string count = std::to_string(pairs);
  const std::string verdict =
      kept ? "The new model is kept" : "That is too little evidence, so this is the general model";
  if (basis == Basis::early_error) {
    return "on " + count + " held-out lifetimes, the general model's squared error in predicting " +
           "early episodes was " + times + " times the new one's. " + verdict +
           ". Logs cannot show which teaches faster";
  }
  return "on " + count + " held-out pairs of lifetimes, the general model took " + times +
         " times the new one's " + (basis == Basis::steps ? "steps" : "episodes") + ". " + verdict;
}

// A cost of 0 marks a lifetime whose target the new model refuses.
MetaCheck HeldOutCosts::check(CostUnit unit) const {
  std::vector<double> log_gains;
  for (std::size_t pair = 0; pair < std::min(own.size(), general.size()); ++pair) {
    if (own[pair].spent > 0.0F) log_gains.push_back(log_cost_ratio(general[pair], own[pair]));
  }
  using Basis = MetaCheck::Basis;
  return MetaCheck::of(unit == CostUnit::steps ? Basis::steps : Basis::episodes, log_gains);
}

void HeldOutCosts::fields(Archive& archive, int trained) {
  archive.section("held-out costs", 1, Keep::essential, [&] {
    int stored = trained;
    archive.field(stored, 0, 1 << 30);
    list_costs(archive, general);
    list_costs(archive, own);
    if (archive.loading() && stored != trained) own.clear();
  });
}

}  // namespace rung::host
