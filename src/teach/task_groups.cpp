#include "rung/teach/task_groups.hpp"

#include <algorithm>

namespace rung {
namespace {

constexpr int kHalvings = 3;

}  // namespace

int TaskGroups::group_of(const Task& task) const {
  if (one_each(space_) || target_ == nullptr) return cell_of(task);
  const bool is_target = space_.finite()
                             ? task.index == target_->index
                             : std::equal(task.context.begin(), task.context.begin() + space_.dims,
                                          target_->context.begin());
  return is_target ? kCells : cell_of(task);
}

int TaskGroups::cell_of(const Task& task) const {
  if (one_each(space_)) return task.index;
  if (space_.dims == 0) return task.index * kCells / space_.tasks;
  int cell = 0;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const int dim = halving % space_.dims;
    const float value =
        space_.finite() ? space_.contexts.row(task.index, space_.dims)[dim] : task.context[dim];
    const int parts = 2 << (halving / space_.dims);
    const int part = std::clamp(
        static_cast<int>(space_.to_unit(dim, value) * static_cast<float>(parts)), 0, parts - 1);
    cell |= (part % 2) << halving;
  }
  return cell;
}

std::array<float, 2> TaskGroups::cell_extent(int cell, int dim) const {
  float low = 0.0F;
  float width = 1.0F;
  for (int halving = dim; halving < kHalvings; halving += space_.dims) {
    width *= 0.5F;
    if ((cell >> halving) % 2 == 1) low += width;
  }
  return {low, low + width};
}

}  // namespace rung
