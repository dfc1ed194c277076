// Running means and variances of a vector, by Welford's method.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"

namespace rung {

class RunningMoments {
 public:
  // The count stops here and the oldest samples fade, so that a late shift is followed.
  static constexpr int kLongestMemory = 1 << 20;

  constexpr RunningMoments() = default;
  constexpr RunningMoments(Arena& arena, int size)
      : mean_(arena.take<float>(size)),
        mean_error_(arena.take<float>(size)),
        variance_(arena.take<float>(size)) {}

  void add(Span<const float> sample);
  // Takes moments that were measured elsewhere, over `count` samples, for the values from `first`
  // on.
  void assign(int first, Span<const float> mean, Span<const float> variance, int count);
  // Gives the first `count` values a mean of 0 and a variance of 1.
  void assume_standard(int count);

  int count() const { return count_; }
  Span<const float> mean() const { return mean_; }
  Span<const float> variance() const { return variance_; }

  void fields(Archive& archive);

 private:
  Span<float> mean_;
  // What rounding has left out of the mean. Far from zero, one sample moves it by less than a
  // float can show.
  Span<float> mean_error_;
  Span<float> variance_;
  int count_ = 0;
};

}  // namespace rung
