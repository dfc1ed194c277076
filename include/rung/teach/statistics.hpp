// Where a curriculum went and how the learner did there, for any teacher. It is an object of its
// own, so a board pays for it only if it declares one.
//
//   static rung::Statistics<rung::Discrete<4>> statistics;
//   status = statistics.init();
//   status = statistics.add(lesson.task, episode);   // Beside teacher.record().
//   show(statistics.task(2).success);
//   statistics.clear();                              // To see one stretch of training at a time.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/teach/lesson.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

// Means over some episodes, which are 0 while there are none. Past a million episodes, the oldest
// fade.
struct Tally {
  std::uint64_t episodes = 0;
  float success = 0.0F;  // The environment's own: the grade, or else the flag.
  float total_return = 0.0F;
  float steps = 0.0F;
};

// Over memory that the caller owns.
class BorrowingStatistics {
 public:
  static constexpr int kDefaultBins = 8;
  static constexpr int kMostBins = 4096;

  BorrowingStatistics() = default;
  BorrowingStatistics(const BorrowingStatistics&) = delete;
  BorrowingStatistics& operator=(const BorrowingStatistics&) = delete;

  static constexpr std::size_t memory_bytes(const SpaceShape& shape, int bins) {
    return bytes_for<Buffers>(shape, bins);
  }
  static Status check(const TaskSpace& space, int bins);
  // Each dimension is cut into `bins` equal parts. Instances' contexts are not copied.
  Status init(const TaskSpace& space, int bins, Memory memory);

  // It takes O(dimensions).
  Status add(const Task& task, const Episode& episode);
  // What add() would return.
  Status check(const Task& task, const Episode& episode) const;
  void clear();

  const TaskSpace& space() const { return space_; }
  const Tally& overall() const { return overall_; }
  // For each task of a finite space.
  Span<const Tally> tasks() const { return memory_.tasks; }
  const Tally& task(int index) const { return memory_.tasks[index]; }
  // For each part of a dimension, from its low bound up.
  Span<const Tally> bins(int dim) const { return memory_.bins.row(dim, bins_); }

  void fields(Archive& archive);

 private:
  struct Buffers {
    Span<Tally> tasks, bins;
    Span<float> low, high;

    constexpr Buffers() = default;
    constexpr Buffers(Arena& arena, const SpaceShape& shape, int bin_count)
        : tasks(arena.take<Tally>(shape.tasks)),
          bins(arena.take<Tally>(shape.dims * bin_count)),
          low(arena.take<float>(shape.dims)),
          high(arena.take<float>(shape.dims)) {}
  };

  TaskSpace space_;
  Buffers memory_;
  Tally overall_;
  int bins_ = 0;
  bool initialised_ = false;
};

// Holds its memory: 24 bytes for each task and for each bin of each dimension.
template <class Tasks, int Bins = BorrowingStatistics::kDefaultBins>
class Statistics final : public BorrowingStatistics {
 public:
  Status init(const Tasks& tasks = {}) {
    return BorrowingStatistics::init(tasks.space(), Bins, {own_memory_, sizeof own_memory_});
  }

 private:
  std::byte own_memory_[memory_bytes(Tasks::kShape, Bins)];
};

}  // namespace rung
