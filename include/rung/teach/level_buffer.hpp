// The scored levels of PLR and ACCEL, and the distribution that they are replayed from:
//
//   (1 - rho) P_score + rho P_stale
//
// P_score is in proportion to rank^(-1 / beta), and P_stale to the draws since a level was played.
// The levels are kept in order of score, so that a draw needs no sort.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

// Tasks of one space, stored no wider than they need.
class TaskList {
 public:
  constexpr TaskList() = default;
  constexpr TaskList(Arena& arena, const SpaceShape& shape, int count)
      : dims_(shape.finite() ? 0 : shape.dims),
        indices_(arena.take<int>(shape.finite() ? count : 0)),
        points_(arena.take<float>(dims_ * count)) {}

  Task get(const TaskSpace& space, int place) const {
    return dims_ == 0 ? space.task(indices_[place]) : Task::at(points_.row(place, dims_));
  }
  int index(int place) const { return indices_[place]; }
  void set(int place, const Task& task) const;
  // Indices may be past the space's last task, if it had more when they were saved.
  void fields(Archive& archive);

 private:
  int dims_ = 0;
  Span<int> indices_;
  Span<float> points_;
};

class LevelBuffer {
 public:
  static constexpr int kNoSlot = -1;

  constexpr LevelBuffer() = default;
  constexpr LevelBuffer(Arena& arena, const SpaceShape& shape, int capacity)
      : levels_(arena, shape, capacity),
        scores_(arena.take<float>(capacity)),
        played_(arena.take<std::uint64_t>(capacity)),
        by_rank_(arena.take<int>(capacity)),
        rank_totals_(arena.take<float>(capacity)),
        slot_of_(arena.take<int>(shape.tasks)),
        earlier_levels_(arena, shape, shape.finite() ? 0 : capacity),
        tenures_(arena.take<Tenure>(shape.finite() ? 0 : capacity)) {}

  void start(float beta, float rho);

  int size() const { return size_; }
  int capacity() const { return scores_.size(); }
  const TaskList& levels() const { return levels_; }
  // The slot of a finite space's task.
  int find(int task) const { return slot_of_[task]; }
  // In a box: whether a slot still holds the level that it held at the draw `then`.
  bool unchanged_since(int slot, std::uint64_t then) const {
    return slot < size_ && tenures_[slot].since < then;
  }
  // In a box: the level that a slot held at the draw `then`, if it is the present one or the last
  // one before it that was ever played.
  std::optional<Task> recall(const TaskSpace& space, int slot, std::uint64_t then) const;

  // `now` counts the draws so far.
  int draw(Rng& rng, std::uint64_t now) const;
  float probability(int slot, std::uint64_t now) const {
    return probability_at(rank_of(slot), now);
  }
  int slot_at(int rank) const { return by_rank_[rank]; }
  float probability_at(int rank, std::uint64_t now) const;

  void mark_played(int slot, std::uint64_t now);
  void rescore(int slot, float score);
  // When the buffer is full, a newcomer replaces the least likely level if it scores as high.
  void offer(const TaskSpace& space, const Task& task, float score, std::uint64_t now);
  // Removes the levels that `keep` refuses. A finite space's task is given by its index alone.
  template <class Keep>
  void filter(const TaskSpace& space, std::uint64_t now, Keep keep) {
    for (int slot = size_ - 1; slot >= 0; --slot) {
      const Task task = space.finite() ? Task(levels_.index(slot)) : levels_.get(space, slot);
      if (!keep(task)) move_last_to(space, slot, now);
    }
    rebuild();
  }

  // After a load, call filter() before anything else.
  void fields(Archive& archive);

 private:
  // The draws after which a slot got its level, and between which it held the earlier one.
  struct Tenure {
    std::uint64_t since = 0;
    std::uint64_t earlier_since = 0;
    std::uint64_t earlier_until = 0;
  };

  void replace(const TaskSpace& space, int slot, const Task& task, std::uint64_t now);
  void move_last_to(const TaskSpace& space, int slot, std::uint64_t now);
  bool ranks_before(int first, int second) const;
  int rank_of(int slot) const;
  std::uint64_t total_staleness(std::uint64_t now) const {
    return now * static_cast<std::uint64_t>(size_) - played_total_;
  }
  // The first and last rank that have the score of this one.
  std::array<int, 2> tied_ranks(int rank) const;
  float rank_weight(int first, int last) const;
  int least_likely(std::uint64_t now) const;
  void rebuild();

  TaskList levels_;
  Span<float> scores_;
  Span<std::uint64_t> played_;
  Span<int> by_rank_;
  Span<float> rank_totals_;  // The weight of each rank and all below it.
  Span<int> slot_of_;
  TaskList earlier_levels_;
  Span<Tenure> tenures_;
  std::uint64_t played_total_ = 0;
  int size_ = 0;
  float rho_ = 0.0F;
};

}  // namespace rung
