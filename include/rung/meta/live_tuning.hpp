// Tunes some of a model's weights on mirrored pairs of real lifetimes, to lower the logarithm of
// their cost. The two lifetimes of a pair have the same seed, so that they meet the same luck.
// A MetaMethod hands its calls of the same names on to this.
#pragma once

#include "rung/meta/lifetime_cost.hpp"
#include "rung/meta/meta_method.hpp"

namespace rung {

struct LiveConfig {
  int pairs = 64;
  float rate = 0.05F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"live_pairs", 1, 32768, "mirrored pairs of real lifetimes in a step of tuning"},
          pairs);
    visit(Setting{"live_rate", 0, 10, "step size of that tuning"}, rate);
  }
};

class LiveTuning {
 public:
  LiveTuning(Arena& arena, const LiveConfig& config, CostUnit unit, const Block& tuned)
      : config_(config), unit_(unit), search_(arena, tuned) {}

  int batch_size() const { return std::max(2 * config_.pairs - finished_, 1); }
  bool mirrors(int index) const { return (finished_ + index) % 2 == 1; }
  void tell(const WeightNoise& noise, const LifetimeRecord& record);
  // Takes a step once a batch is whole, or the run is over. The steps shrink over the second half
  // of the tuning, which began after `first_lifetime` lifetimes.
  Status update(const MetaProgress& progress, int first_lifetime, Span<float> weights);

  void fields(Archive& archive);
  void fields_of_format_1(Archive& archive);

 private:
  LiveConfig config_;
  CostUnit unit_;
  MirroredSearch search_;
  int finished_ = 0;  // The lifetimes of this batch that lie in finished generations.
  bool pair_open_ = false;
  LifetimeCost first_of_pair_;
};

}  // namespace rung
