// The values that the rewards seen so far make possible.
//
// A critic learns partly from its own guesses. With few rewards to correct them they can feed on
// each other and grow without end, so they are clipped to this range first.
#pragma once

#include <algorithm>
#include <utility>

#include "rung/core/archive.hpp"

namespace rung {

class RewardRange {
 public:
  struct Bounds {
    float low = 0.0F;
    float high = 0.0F;

    void include(float value) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    float clip(float value) const { return std::min(std::max(value, low), high); }
  };

  void add(float reward, bool terminated) {
    (terminated ? once_ : repeated_).include(reward);
    rewarded_ = rewarded_ || reward != 0.0F;
  }
  // Whether there has been a reward since the last call.
  bool take_rewarded() { return std::exchange(rewarded_, false); }

  // A critic from elsewhere knows of rewards that this learner has not seen. So nothing is clipped
  // until the values that it starts with have been admitted.
  bool known() const { return known_; }
  void admit(float value) {
    once_.include(std::clamp(value, -kMaxMagnitude, kMaxMagnitude));
    known_ = true;
  }

  // A reward that ends an episode is earned once, and any other may come at every step.
  Bounds values(float discount) const {
    if (!known_) return {-3e38F, 3e38F};
    const float steps = 1.0F / std::max(1.0F - discount, 1e-6F);
    return {once_.low + steps * repeated_.low, once_.high + steps * repeated_.high};
  }

  void fields(Archive& archive) {
    for (Bounds* bounds : {&once_, &repeated_}) {
      archive.expect(is_within(archive.field(bounds->low), -kMaxMagnitude, 0.0F));
      archive.expect(is_within(archive.field(bounds->high), 0.0F, kMaxMagnitude));
    }
    archive.field(known_);
    archive.field(rewarded_);
  }

 private:
  Bounds once_;
  Bounds repeated_;
  bool known_ = false;
  bool rewarded_ = false;
};

}  // namespace rung
