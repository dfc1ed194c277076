// Points of the unit box with a value each, in fixed memory, and a regression over them.
#pragma once

#include <initializer_list>

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

// A task's place, with each dimension scaled to [0, 1]. Discrete tasks lie evenly along one
// dimension, in the order of their numbers. The unused values are 0.
using UnitPoint = std::array<float, kMaxTaskDims>;

constexpr int point_width(const SpaceShape& shape) { return shape.dims > 0 ? shape.dims : 1; }

class TaskSamples {
 public:
  constexpr TaskSamples() = default;
  constexpr TaskSamples(Arena& arena, int capacity, const SpaceShape& shape)
      : capacity_(capacity),
        width_(point_width(shape)),
        coordinates_(arena.take<float>(capacity * width_)),
        values_(arena.take<float>(capacity)) {}

  int size() const { return size_; }
  int capacity() const { return capacity_; }
  UnitPoint point(int index) const;
  Span<float> values() const { return values_.first(size_); }
  // Every sample's coordinate in one dimension.
  Span<float> coordinates(int dim) const { return coordinates_.slice(dim * capacity_, size_); }

  void set(int index, const UnitPoint& point, float value = 0.0F);
  // Once it is full, this replaces the oldest.
  void push(const UnitPoint& point, float value = 0.0F);
  void clear() { size_ = oldest_ = 0; }

  // Each sample's squared distance from a point.
  void squared_distances(const UnitPoint& from, Span<float> out) const;

  // Returns the stored size.
  int fields(Archive& archive);

 private:
  int capacity_ = 0;
  int width_ = 0;
  Span<float> coordinates_;  // By dimension, so that distances are whole-array operations.
  Span<float> values_;
  int size_ = 0;
  int oldest_ = 0;
};

// The mean of the samples' values, weighted by a Gaussian of their distance from the point
// (Nadaraya and Watson). Far from all of them it is the nearest one's value. There must be at
// least one, and `scratch` has a float for each.
float regress(std::initializer_list<const TaskSamples*> sets, const UnitPoint& point,
              float bandwidth, Span<float> scratch);

}  // namespace rung
