// A weight for each task, in a binary tree whose nodes hold the sum of the weights below them.
// Changing a weight and drawing a task each take O(log N).
//
// A sum is always recomputed from its two children, never adjusted, so rounding errors cannot
// build up and the tree depends only on the present weights.
#pragma once

#include "rung/teach/task_set.hpp"

namespace rung {

// A view: copies share their weights. All start at 0.
class SumTree {
 public:
  constexpr SumTree() = default;
  // Tasks outside `counted` keep their weights, but count as 0.
  constexpr SumTree(Arena& arena, int tasks, const TaskSet& counted)
      : nodes_(arena.take<float>(2 * tasks)), counted_(counted) {}

  int size() const { return nodes_.size() / 2; }
  float operator[](int task) const { return nodes_[size() + task]; }
  float total() const { return size() > 0 ? sum(1) : 0.0F; }

  // A weight that is negative or NaN counts as 0.
  void set(int task, float weight) const;
  // Sets every weight to weight_of(task), in O(N).
  template <class WeightOf>
  void set_all(WeightOf weight_of) const {
    for (int task = 0; task < size(); ++task) leaves()[task] = weight_of(task);
    rebuild();
  }
  void fill(float weight) const {
    leaves().fill(weight);
    rebuild();
  }
  // To write many weights at once. Call rebuild() afterwards.
  Span<float> leaves() const { return nodes_.slice(size(), size()); }
  void rebuild() const;
  // Call it after `task` has joined or left the counted set.
  void recount(int task) const;

  // The task at `point`, in [0, 1), when the weights are laid end to end. total() must be above
  // 0. A float cannot tell a million tasks apart fairly, so `rng` supplies the finer digits.
  int find(float point, Rng& rng) const;

 private:
  float sum(int node) const {
    return node < size() || counted_.contains(node - size()) ? nodes_[node] : 0.0F;
  }

  // Node 1 is the root, and node i has the children 2i and 2i + 1. The second half are the leaves.
  Span<float> nodes_;
  TaskSet counted_;
};

}  // namespace rung
