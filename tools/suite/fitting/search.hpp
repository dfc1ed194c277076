// Fits the general model by mirrored evolution strategies, on the logarithm of the steps that
// lifetimes on the training families take.
//
// Two things are particular to it. A lifetime feels the noise E only through E c, and its cues c
// keep to a few directions, so the rest of E is left out of its estimate of the gradient. That
// removes most of the estimate's variance. And a family counts for more the less it gains over
// `uniform`, which is the gradient of a cost that punishes the worst families most.
#pragma once

#include <vector>

#include "rung/host/thread_pool.hpp"
#include "trial.hpp"

namespace rung::suite {

struct SearchConfig {
  int generations = 160;
  int pairs = 114;
  float rate = 3.5F;
  float noise = 0.6F;
  float cue_noise = 0.45F;
  float shrinkage = 0.001F;
  int first_generation = 2000;  // The earlier ones made the starting weights.

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"generations", 1, 1e6F, "steps of the search"}, generations);
    visit(Setting{"pairs", 1, 65536, "mirrored pairs of lifetimes in a generation"}, pairs);
    visit(Setting{"rate", 0, 100, "step size at the start, which falls to a quarter"}, rate);
    visit(Setting{"noise", 1e-3F, 10, "sd of the noise on an output's constant"}, noise);
    visit(Setting{"cue_noise", 0, 10, "that on a cue's weight, as a share of it"}, cue_noise);
    visit(Setting{"shrinkage", 0, 1, "pull of the cues' weights to where they began"}, shrinkage);
    visit(Setting{"first_generation", 0, 1e6F, "sets the seeds"}, first_generation);
  }
};

class Search {
 public:
  Search(const SearchConfig& config, const Weights& start);

  int generations() const { return generations_; }
  void run_generation(host::ThreadPool& pool);
  // A mean over the later generations, which is less noisy than the last.
  const Weights& result() const { return average_; }
  // For each family, the recent mean logarithm of uniform's steps over those of the noisy models.
  const std::vector<float>& gains() const { return gains_; }

  void fields(Archive& archive);

 private:
  struct Pair {
    Weights gradient;  // In units of the noise.
    std::optional<float> gain;
  };

  Pair run_pair(std::uint64_t seed, bool with_uniform) const;

  SearchConfig config_;
  Weights start_, weights_, average_;
  Weights noise_sizes_;  // The sd of the noise on each weight.
  std::vector<float> gains_;
  int generations_ = 0;
};

}  // namespace rung::suite
