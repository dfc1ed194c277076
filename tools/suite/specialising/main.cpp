// Meta-trains mmacl on single problems of each family, and compares what is handed back with the
// general model on new learners. A figure is the general model's steps over the other's.
//
//   rung-specialising [--families training|held-out] [--problems N] [--first-seed N] [--seeds N]
//                     [--lifetimes 10,150] [--by meta-train|fit] [--threads N]
//                     [settings of meta-train]
#include <cmath>
#include <cstdio>

#include "../family.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"
#include "rung/host/thread_pool.hpp"
#include "rung/lab/flags.hpp"
#include "rung/lab/statistics.hpp"
#include "rung/lab/table.hpp"

namespace rung::suite {
namespace {

struct Plan {
  MetaConfig config;
  bool from_logs = false;
  Numbers budgets;
  int problems = 0;  // Of each family.
  std::uint64_t first_seed = 0;
  int seeds = 0;  // Learners for each problem.
};

// For one problem and one budget of lifetimes.
struct Outcome {
  lab::PairedValues steps;
  bool kept = false;
};

// An unsolved lifetime counts twice its budget.
lab::Values steps_under(const Model& model, const DrawnProblem& drawn, std::uint64_t first_seed,
                        int seeds) {
  lab::Values steps;
  for (int learner = 0; learner < seeds; ++learner) {
    host::Run run(drawn.simulator, drawn.problem, {"mmacl", {}, &model}, first_seed + learner);
    const LifetimeResult result = run.finish();
    const LifetimeCost cost{static_cast<float>(result.steps_to_solve), result.solved};
    steps.push_back(cost.charge(cost.spent));
  }
  return steps;
}

host::Stored make_model(const DrawnProblem& drawn, const MetaConfig& config, bool from_logs) {
  if (!from_logs) {
    host::MetaOptions options;
    options.threads = 1;
    return host::meta_train(drawn.simulator, drawn.problem, config, options).stored;
  }
  const host::Collector collector(drawn.simulator, drawn.problem, config, nullptr);
  host::LifetimeFit fit(config, drawn.problem.space);
  for (int lifetime = 0; lifetime < config.lifetimes; ++lifetime) {
    const Assignment assignment = collector.assignment(((config.seed + 1) << 32U) + lifetime);
    host::EventList list;
    collector.run(assignment, list);
    fit.add({assignment.seed, assignment.target, list.events});
  }
  return fit.finish(1, nullptr);
}

std::vector<Outcome> run_problem(const Plan& plan, const Family& family, std::uint64_t seed) {
  const DrawnProblem drawn = draw_problem(family, seed);
  const std::uint64_t first_learner = seed * plan.seeds;
  const lab::Values general = steps_under(general_model(), drawn, first_learner, plan.seeds);
  std::vector<Outcome> outcomes;
  for (const float budget : plan.budgets) {
    MetaConfig config = plan.config;
    config.lifetimes = static_cast<int>(budget);
    config.seed = seed;
    Outcome& outcome = outcomes.emplace_back(Outcome{{general, general}});
    try {
      const host::Stored stored = make_model(drawn, config, plan.from_logs);
      outcome.kept = stored.model().checksum() != general_model().checksum();
      if (outcome.kept)
        outcome.steps.below = steps_under(stored.model(), drawn, first_learner, plan.seeds);
    } catch (const host::Error& error) {
      // Without a new model, the user still has the general one.
      std::fprintf(stderr, "%s, seed %s: %s\n", family.name, std::to_string(seed).c_str(),
                   error.what());
    }
  }
  return outcomes;
}

lab::Table::Row row_of(const std::string& name, Span<const std::vector<Outcome>> problems) {
  lab::Table::Row row{name};
  for (std::size_t budget = 0; budget < problems[0].size(); ++budget) {
    std::vector<lab::PairedValues> steps;
    int kept = 0;
    double worst = HUGE_VAL;
    for (const std::vector<Outcome>& outcomes : problems) {
      const lab::PairedValues& pair = steps.emplace_back(outcomes[budget].steps);
      kept += outcomes[budget].kept ? 1 : 0;
      worst =
          std::min(worst, lab::ratio_of_means(pair.above, pair.below, lab::Mean::geometric).value);
    }
    row.insert(row.end(), {lab::geometric_mean_of_ratios(steps, lab::Mean::geometric).text(2),
                           host::fixed(worst, 2),
                           std::to_string(kept) + " of " + std::to_string(problems.size())});
  }
  return row;
}

void run(lab::Flags flags) {
  Plan plan;
  const std::string which = flags.text("families").value_or("training");
  if (which != "training" && which != "held-out")
    throw lab::UsageError("--families is training or held-out");
  const std::vector<Family>& families =
      which == "training" ? training_families() : held_out_families();
  const std::string command = flags.text("by").value_or("meta-train");
  if (command != "meta-train" && command != "fit")
    throw lab::UsageError("--by is meta-train or fit");
  plan.from_logs = command == "fit";
  plan.budgets = lab::parse_numbers(flags.text("lifetimes").value_or("10,150"), "--lifetimes");
  plan.problems = static_cast<int>(flags.count("problems", 1, 1000).value_or(4));
  plan.first_seed = flags.count("first_seed", 0, 1000000).value_or(700001);
  plan.seeds = static_cast<int>(flags.count("seeds", 2, 1000).value_or(32));
  for (const auto& [setting, value] : lab::Settings::of(plan.config).entries) {
    if (std::string_view(setting.name) == "lifetimes") continue;
    if (const auto given = flags.values(setting))
      host::check(set_setting(plan.config, {setting.name, *given}));
  }
  host::ThreadPool pool(lab::read_threads(flags));
  flags.finish();

  lab::Table table{{"Family"}};
  for (const float budget : plan.budgets) {
    table.columns.insert(table.columns.end(),
                         {host::shortest(budget) + " lifetimes", "Worst problem", "Kept"});
  }
  std::vector<std::vector<Outcome>> all;
  pool.in_order(
      static_cast<int>(families.size()) * plan.problems,
      [&](int index) {
        return run_problem(plan, families[index / plan.problems], plan.first_seed + index);
      },
      [&](int index, const std::vector<Outcome>& outcomes) {
        all.push_back(outcomes);
        if ((index + 1) % plan.problems != 0) return;
        table.rows.push_back(row_of(families[index / plan.problems].name,
                                    {&all[index + 1 - plan.problems], plan.problems}));
        std::fprintf(stderr, "%s\n", host::join(table.rows.back(), "  ").c_str());
      });
  table.rows.push_back(row_of("All", all));
  std::fputs(table.markdown().c_str(), stdout);
}

}  // namespace
}  // namespace rung::suite

int main(int argc, char** argv) try {
  rung::suite::run(rung::lab::Flags({argv + 1, argv + argc}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "rung-specialising: %s\n", error.what());
  return 1;
}
