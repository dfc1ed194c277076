// Running means and variances of a vector, by Welford's method.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"

namespace rung {

class RunningMoments {
 public:
  // Past this many samples a float could not register one more, so the count stops and the
  // oldest samples fade instead.
  static constexpr int kLongestMemory = 1 << 20;

  constexpr RunningMoments() = default;
  constexpr RunningMoments(Arena& arena, int size)
      : mean_(arena.take<float>(size)), variance_(arena.take<float>(size)) {}

  void add(Span<const float> sample);

  int count() const { return count_; }
  Span<const float> mean() const { return mean_; }
  Span<const float> variance() const { return variance_; }

  void fields(Archive& archive);

 private:
  Span<float> mean_;
  Span<float> variance_;
  int count_ = 0;
};

}  // namespace rung
