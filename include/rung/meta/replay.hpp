// The replay buffer of meta-training: whole lifetimes, each a run of equally wide rows. When it is
// full, the oldest lifetimes make room.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"

namespace rung {

class Replay {
 public:
  static constexpr int kMostLifetimes = 1 << 15;

  struct Entry {
    int first_row = 0;
    int rows = 0;
    int rule = 0;  // Which of mmacl's rules it ran under.
    bool solved = false;
  };

  constexpr Replay() = default;
  constexpr Replay(Arena& arena, int row_floats, int megabytes)
      : width_(row_floats),
        values_(arena.take<float>(megabytes * kFloatsPerMegabyte / row_floats * row_floats)),
        entries_(arena.take<Entry>(kMostLifetimes)) {}

  int row_capacity() const { return values_.size() / width_; }
  // Makes room for a lifetime of that many zeroed rows, at least 1 and at most the capacity.
  const Entry& add(Entry lifetime);

  int lifetimes() const { return count_; }
  int rows() const { return rows_; }
  // From the oldest.
  const Entry& entry(int index) const { return entries_[(oldest_ + index) % entries_.size()]; }
  Span<float> row(const Entry& lifetime, int index) const {
    return values_.row((lifetime.first_row + index) % row_capacity(), width_);
  }

  void fields(Archive& archive, int rules);

 private:
  static constexpr int kFloatsPerMegabyte = 1 << 18;

  int width_ = 1;
  Span<float> values_;
  Span<Entry> entries_;
  int oldest_ = 0;
  int count_ = 0;
  int rows_ = 0;
};

}  // namespace rung
