// The last few episodes over a box, oldest first, and what those near a point say about it.
// Points are scaled to [0, 1].
#pragma once

#include "rung/core/arena.hpp"
#include "rung/teach/evidence.hpp"

namespace rung {

class RecentEpisodes {
 public:
  // As many as let a teacher over four dimensions fit in 8 KB.
  static constexpr int kCapacity = 176;

  constexpr RecentEpisodes() = default;
  constexpr RecentEpisodes(Arena& arena, int dims)
      : table_(arena.take<float>((dims + kOtherColumns) * kCapacity)), dims_(dims) {}

  int size() const { return size_; }
  void add(Span<const float> point, const Result& result);
  void copy_point(int episode, Span<float> point) const;
  float grade(int episode, const Standards& standards) const {
    return standards.grade(column(kSuccess)[episode], column(kReturn)[episode]);
  }

  // An episode counts by 1 / (1 + sharpness d^2)^2, where d is its distance with each dimension
  // weighted by its relevance. The older half counts half as much.
  Evidence near(Span<const float> point, Span<const float> relevance, float sharpness) const;

  // Replaces each coordinate u of a dimension with a u + b, given {a, b}.
  void rescale(int dim, std::array<float, 2> change);
  void fields(Archive& archive);

 private:
  // The coordinates follow these. kWeight is scratch.
  enum Column : int { kWeight, kSuccess, kReturn, kSteps, kOtherColumns };

  Span<float> column(int index) const { return table_.row(index, kCapacity).first(size_); }

  Span<float> table_;
  int dims_ = 0;
  int size_ = 0;
};

}  // namespace rung
