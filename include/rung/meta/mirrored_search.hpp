// Evolution strategies with mirrored pairs (Salimans et al., 2017).
//
// A pair tries the weights w + sd e and w - sd e, where e is a normal draw made from a seed. If
// their costs differ by d, then d e / (2 sd) estimates the gradient of the cost. Adam follows the
// sum of many such estimates.
//
//   for each pair:  cost = run(with noise), mirrored_cost = run(with noise.mirror())
//                   search.credit(noise, cost - mirrored_cost);
//   search.step(weights, rate);
#pragma once

#include "rung/nn/adam.hpp"
#include "rung/nn/parameters.hpp"

namespace rung {

// How the weights that one lifetime tries differ from those being tuned.
struct WeightNoise {
  Block part{};  // The weights that it moves.
  std::uint64_t seed = 0;
  float sd = 0.0F;
  bool mirrored = false;

  bool any() const { return sd > 0.0F; }
  WeightNoise mirror() const { return {part, seed, sd, !mirrored}; }
  void add_to(Span<float> weights) const;
};

class MirroredSearch {
 public:
  constexpr MirroredSearch() = default;
  // It tunes that part of an array of weights. Each noise lies within it.
  constexpr MirroredSearch(Arena& arena, const Block& tuned)
      : tuned_(tuned), gradient_(arena.take<float>(tuned.size())), adam_(arena, tuned.size()) {}

  // `excess` is the cost under `noise` minus that under its mirror.
  void credit(WeightNoise noise, float excess);
  // Adds the gradient of a cost of strength |w|^2 / 2, which draws the weights towards zero.
  void pull_to_zero(Span<const float> weights, float strength);
  // Follows all that was credited since the last step.
  Status step(Span<float> weights, float rate);

  void fields(Archive& archive);

 private:
  Block tuned_;
  Span<float> gradient_;
  Adam adam_;
};

}  // namespace rung
