#include "ablation.hpp"

#include "names.hpp"
#include "rung/lab/statistics.hpp"
#include "trial.hpp"

namespace rung::suite {
namespace {

struct Omission {
  const char* name;
  std::vector<int> features;
  std::vector<int> cues;
};

const std::vector<Omission>& omissions() {
  static const std::vector<Omission> all{
      {"chance of success", {Feature::log_chance, Feature::log_failure, Feature::chance}, {}},
      {"spread of results", {Feature::spread}, {}},
      {"episode length", {Feature::length}, {}},
      {"practice", {Feature::practice}, {}},
      {"progress", {Feature::progress}, {}},
      {"effort", {Feature::effort}, {}},
      {"monotony", {Feature::monotony}, {}},
      {"distance", {Feature::distance}, {}},
      {"detour", {Feature::detour}, {}},
      {"the aim's success", {}, {Cue::aim_success, Cue::aim_return, Cue::aim_forecast}},
      {"the aim's other cues", {}, {Cue::aim_spread, Cue::aim_trend, Cue::aim_score}},
      {"recent grades", {}, {Cue::grade, Cue::chosen_grade, Cue::progress, Cue::youth}},
      {"kind of problem",
       {},
       {Cue::return_only, Cue::unrelated_tasks, Cue::whole_space, Cue::environments}},
      {"recurrent units", {}, {Cue::first_memory, Cue::first_memory + 1, Cue::first_memory + 2}},
  };
  return all;
}

template <class Run>
std::vector<TrialResult> run_sample(const Sample& sample, host::ThreadPool& pool, Run run) {
  std::vector<TrialResult> results(sample.problems);
  pool.each(sample.problems, [&](int index) {
    const std::uint64_t seed = sample.first_seed + index;
    results[index] = run(training_problem(seed), seed);
  });
  return results;
}

std::vector<TrialResult> run_model(const Weights& weights, const Sample& sample,
                                   host::ThreadPool& pool) {
  return run_sample(sample, pool, [&](const DrawnProblem& drawn, std::uint64_t seed) {
    return run_general(drawn, weights, seed);
  });
}

// The ratio of the steps, and how many of `below` were solved, on the problems that `in` accepts.
template <class In>
std::string ratio(const std::vector<TrialResult>& above, const std::vector<TrialResult>& below,
                  In in) {
  lab::PairedValues steps;
  for (std::size_t index = 0; index < above.size(); ++index) {
    if (!in(index)) continue;
    steps.above.push_back(above[index].steps);
    steps.below.push_back(below[index].steps);
  }
  if (steps.above.empty()) return {};
  return lab::ratio_of_means(steps.above, steps.below, lab::Mean::geometric).text(2);
}

bool any(std::size_t /*index*/) { return true; }

}  // namespace

lab::Table score_models(const std::vector<std::string>& paths, const Sample& sample,
                        host::ThreadPool& pool) {
  const std::vector<TrialResult> uniform = run_sample(sample, pool, run_uniform);
  lab::Table table{{"Problems"}};
  std::vector<std::vector<TrialResult>> results;
  for (const std::string& path : paths) {
    table.columns.push_back(path);
    results.push_back(run_model(read_weights(path), sample, pool));
  }
  const auto add_row = [&](const std::string& name, auto in) {
    table.rows.push_back({name});
    for (const auto& model : results) table.rows.back().push_back(ratio(uniform, model, in));
  };
  for (int family = 0; family < static_cast<int>(training_families().size()); ++family) {
    add_row(training_families()[family].name,
            [&](std::size_t index) { return family_of(sample.first_seed + index) == family; });
  }
  for (const int cue : {Cue::unrelated_tasks, Cue::whole_space, Cue::return_only}) {
    add_row(std::string(kCueNames[cue]),
            [&](std::size_t index) { return results[0][index].moments(Cue::one, cue) > 0.99F; });
  }
  add_row("all", any);
  return table;
}

lab::Table ablate(const Weights& weights, const Sample& sample, host::ThreadPool& pool) {
  const std::vector<TrialResult> whole = run_model(weights, sample, pool);
  CueMoments moments = CueMoments::Zero();
  for (const TrialResult& result : whole)
    moments += result.moments / static_cast<float>(whole.size());
  lab::Table table{{"Without", "Steps, as a multiple"}};
  for (const Omission& omission : omissions()) {
    Weights reduced = weights;
    for (const int feature : omission.features) reduced.row(feature).setZero();
    for (const int cue : omission.cues) {
      reduced.col(Cue::one) += moments(Cue::one, cue) * reduced.col(cue);
      reduced.col(cue).setZero();
    }
    table.rows.push_back({omission.name, ratio(run_model(reduced, sample, pool), whole, any)});
  }
  return table;
}

}  // namespace rung::suite
