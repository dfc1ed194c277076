#include "rung/teach/task_samples.hpp"

#include "rung/core/eigen.hpp"

namespace rung {

UnitPoint TaskSamples::point(int index) const {
  UnitPoint found{};
  for (int dim = 0; dim < width_; ++dim) found[dim] = coordinates(dim)[index];
  return found;
}

void TaskSamples::set(int index, const UnitPoint& point, float value) {
  for (int dim = 0; dim < width_; ++dim) coordinates(dim)[index] = point[dim];
  values_[index] = value;
}

void TaskSamples::push(const UnitPoint& point, float value) {
  if (size_ < capacity_) return set(size_++, point, value);
  set(oldest_, point, value);
  oldest_ = (oldest_ + 1) % capacity_;
}

void TaskSamples::squared_distances(const UnitPoint& from, Span<float> out) const {
  out.fill(0.0F);
  for (int dim = 0; dim < width_; ++dim)
    as_array(out) += (as_array(coordinates(dim)) - from[dim]).square();
}

int TaskSamples::fields(Archive& archive) {
  const int size = archive.field(size_, 0, capacity_);
  archive.field(oldest_, 0, capacity_ - 1);
  archive.array(coordinates_, 0.0F, 1.0F);
  archive.array(values_, -kMaxMagnitude, kMaxMagnitude);
  return size;
}

float regress(std::initializer_list<const TaskSamples*> sets, const UnitPoint& point,
              float bandwidth, Span<float> scratch) {
  int count = 0;
  for (const TaskSamples* set : sets) {
    set->squared_distances(point, scratch.slice(count, set->size()));
    count += set->size();
  }
  // Weights are relative to the nearest sample's, and kept clear of the slow subnormal numbers.
  auto weights = as_array(scratch.first(count));
  const float nearest = weights.minCoeff();
  weights = ((nearest - weights) * (0.5F / (bandwidth * bandwidth))).max(-30.0F).exp();
  float sum = 0.0F;
  count = 0;
  for (const TaskSamples* set : sets) {
    sum += (weights.segment(count, set->size()) * as_array(set->values())).sum();
    count += set->size();
  }
  return sum / weights.sum();
}

}  // namespace rung
