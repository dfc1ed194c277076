// Tunes mmacl's rules on lifetimes that its model imagines, which cost a thousandth of real ones.
//
// An imagined lifetime draws tasks from the rule and their outcomes from the model. It does not
// draw when it is solved: its cost is the expected number of ticks, summed from the model's chance
// of being solved at each. Evolution strategies (Salimans et al., 2017) with mirrored pairs then
// lower the logarithm of that cost.
#pragma once

#include "rung/meta/replay.hpp"
#include "rung/nn/adam.hpp"
#include "rung/teach/outcome_model.hpp"
#include "rung/train/workers.hpp"

namespace rung {

struct SearchConfig {
  int rounds = 0;
  float caution = 0.0F;
};

class Imagination {
 public:
  Imagination() = default;
  Imagination(Arena& arena, const ModelShape& shape);

  // Improves each rule under which a lifetime in the replay buffer was solved.
  Status improve(const OutcomeModel& layout, Span<float> weights, const Replay& replay,
                 const SearchConfig& config, Rng& rng, Workers& workers);

 private:
  static constexpr int kLifetimes = 32;  // In one job, side by side.

  struct alignas(kAlignment) Shard {
    Span<float> rules, state, outcomes, rates, scratch;
    std::array<float, kLifetimes> costs{};
    std::uint64_t seed = 0;
  };

  // What the replay buffer says about one rule's lifetimes.
  struct Evidence {
    int rule = 0;
    int solved = 0;
    int longest_ticks = 0;
    std::array<bool, TaskGroups::kMostGroups> tried{};
  };

  static Evidence gather(const OutcomeModel& layout, const Replay& replay, int rule);
  static void imagine(const OutcomeModel& layout, Span<const float> weights,
                      const Evidence& evidence, Shard& shard);
  Status tune(const OutcomeModel& layout, Span<float> weights, const Evidence& evidence,
              const SearchConfig& config, Rng& rng, Workers& workers);

  std::array<Shard, 4> shards_{};
  Span<float> gradient_;
  Memory adam_memory_;
};

}  // namespace rung
