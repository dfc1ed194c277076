// A few ways in which problems differ in the teaching that suits them, and the search for one
// problem's setting of them. A lifetime's cost is so noisy that a hundred of them can set about
// ten numbers, and not the general model's hundreds. Each dial moves one or two of its weights.
#pragma once

#include "rung/meta/mirrored_search.hpp"

namespace rung {

inline constexpr int kDials = 12;
// 0 leaves the general model as it is, and a turn of 1 is a clear change.
using Dials = std::array<float, kDials>;

// `weights` begins with the scorer's.
void turn_dials(const Dials& dials, Span<float> weights);

// Takes the logarithm of the cost to be a bowl of known curvature around the best setting. A
// mirrored pair then measures one linear function of that setting, and ridge regression over all
// pairs finds it. With little evidence it stays near what suits most problems.
class DialSearch {
 public:
  // Without contexts, the dials that place candidates do nothing, and are left out.
  explicit DialSearch(bool with_contexts);

  const Dials& best() const { return best_; }
  // What a trial adds to the best setting: one turn up or down for each dial.
  Dials trial(const WeightNoise& noise) const;
  // `excess` is the logarithm of the cost under `noise` over that under its mirror.
  void credit(const WeightNoise& noise, float excess);
  // Moves the best setting to suit all that was credited.
  void settle();

  void fields(Archive& archive);

 private:
  int used_;
  Dials best_{};
  // Sums over the pairs.
  std::array<Dials, kDials> products_{};  // Of each two dials' turns.
  Dials measures_{};                      // Of each dial's turn times what the pair measured.
  float squares_ = 0.0F;                  // Of half the excess.
};

}  // namespace rung
