// Tunes mmacl's rules on lifetimes that its model imagines, which cost a thousandth of real ones.
//
// An imagined lifetime draws tasks from the rule and their outcomes from the model. Each episode
// costs the mean of the real ones with that group and outcome. It does not draw when it is solved:
// its cost is the expected one, summed from the model's chance of being solved at each tick.
// A mirrored search then lowers the logarithm of that cost.
#pragma once

#include "rung/meta/lifetime_cost.hpp"
#include "rung/meta/mirrored_search.hpp"
#include "rung/meta/replay.hpp"
#include "rung/teach/outcome_model.hpp"
#include "rung/train/workers.hpp"

namespace rung {

struct ImaginationConfig {
  int rounds = 60;
  float caution = 25.0F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"imagined_rounds", 0, 100000, "rounds of imagined lifetimes in each generation"},
          rounds);
    visit(
        Setting{"caution", 1e-3F, 1000, "solved lifetimes for each factor e that a rule may move"},
        caution);
  }
};

class Imagination {
 public:
  Imagination(Arena& arena, const ImaginationConfig& config, CostUnit unit,
              const OutcomeModel& layout);

  // Notes what the episodes of a real lifetime cost.
  void observe(const OutcomeModel& layout, const TaskSpace& space, const LifetimeRecord& record);
  // Improves each rule under which a lifetime in the replay buffer was solved.
  Status improve(const OutcomeModel& layout, Span<float> weights, const Replay& replay, Rng& rng,
                 Workers& workers);

  void fields(Archive& archive);

 private:
  static constexpr int kLifetimes = 32;  // In one job, side by side.

  struct alignas(kAlignment) Shard {
    Span<float> rules, state, outcomes, rates, scratch;
    std::array<float, kLifetimes> costs{};
    std::uint64_t seed = 0;

    WeightNoise noise(const Block& rule, int lifetime) const;
  };

  // What the real lifetimes say about one rule.
  struct Evidence {
    int rule = 0;
    int solved = 0;
    int longest_ticks = 0;
    float most_spent = 0.0F;
    std::array<float, TaskGroups::kMostGroups> tried{};
    std::array<float, 2 * TaskGroups::kMostGroups> episode_costs{};  // By outcome.
  };

  class Lives;

  Evidence gather(const OutcomeModel& layout, const Replay& replay, int rule) const;
  Status tune(const OutcomeModel& layout, Span<float> weights, const Evidence& evidence, Rng& rng,
              Workers& workers);

  ImaginationConfig config_;
  CostUnit unit_;
  // For each rule and outcome: how many real episodes had it, and their mean cost.
  Span<float> episode_counts_;
  Span<float> episode_costs_;
  std::array<Shard, 4> shards_{};
  Memory search_memory_;
};

}  // namespace rung
