#include "rung/train/evaluation.hpp"

#include <cmath>

namespace rung {
namespace {

// Projects inputs onto random signs, which come from each input's number and need no table.
class Projection {
 public:
  void add(Signal signal, const void* values, bool bytes) {
    for (int i = 0; i < signal.size; ++i) {
      if (signal.kinds == 0) {
        add_input(inputs_ + i, static_cast<const float*>(values)[i]);
      } else {
        const int symbol = bytes ? static_cast<const std::uint8_t*>(values)[i]
                                 : static_cast<const int*>(values)[i];
        add_input(inputs_ + i * signal.kinds + symbol, 1.0F);
      }
    }
    inputs_ += signal.size * std::max(signal.kinds, 1);
  }
  const TrajectoryEncoding& sums() const { return sums_; }

 private:
  void add_input(int input, float value) {
    std::uint32_t signs = (static_cast<std::uint32_t>(input) + 1U) * 0x9E3779B1U;
    signs = (signs ^ signs >> 15U) * 0x85EBCA6BU >> 16U;
    for (unsigned feature = 0; feature < sums_.size(); ++feature) {
      sums_[feature] += (signs >> feature & 1U) != 0 ? value : -value;
    }
  }

  TrajectoryEncoding sums_{};
  int inputs_ = 0;
};

}  // namespace

void encode_step(Signal observation, const void* observed, Signal action, const void* taken,
                 TrajectoryEncoding& sum) {
  Projection projection;
  projection.add(observation, observed, true);
  projection.add(action, taken, false);
  const float scale = 1.0F / std::sqrt(static_cast<float>(observation.size + action.size));
  for (unsigned feature = 0; feature < sum.size(); ++feature) {
    const float projected = scale * projection.sums()[feature];
    sum[feature] += projected / (1.0F + std::abs(projected));
  }
}

}  // namespace rung
