// A subset of a finite space's tasks, at two bits a task. Adding a member, removing one and
// finding the k-th each take O(log N).
#pragma once

#include <cstdint>

#include "rung/core/arena.hpp"
#include "rung/core/random.hpp"

namespace rung {

// Maps distinct numbers to distinct, unrelated ones, for fingerprints (MurmurHash3's last step).
constexpr std::uint32_t scramble(std::uint32_t value) {
  value = (value ^ (value >> 16U)) * 0x85EBCA6BU;
  value = (value ^ (value >> 13U)) * 0xC2B2AE35U;
  return value ^ (value >> 16U);
}

// A view: copies share their members. It starts empty.
class TaskSet {
 public:
  constexpr TaskSet() = default;
  constexpr TaskSet(Arena& arena, int tasks)
      : words_(arena.take<std::uint32_t>(2 * ((tasks + 31) / 32))) {}

  bool contains(int task) const { return (words_[task / 32] >> (task % 32) & 1U) != 0; }
  int size() const { return members_in_words(word_count()); }
  // The member that has `rank` members before it.
  int at(int rank) const;
  // How many members come before `task`.
  int rank_of(int task) const;
  int draw(Rng& rng) const { return at(rng.below(size())); }

  void set(int task, bool member) const;
  void clear() const { words_.fill(0); }

 private:
  int word_count() const { return words_.size() / 2; }
  // Entry `node` of the Fenwick tree, counted from 1.
  std::uint32_t& count(int node) const { return words_[word_count() + node - 1]; }
  int members_in_words(int words) const;

  // A bit for each task, and then a Fenwick tree over the number of bits set in each word.
  Span<std::uint32_t> words_;
};

}  // namespace rung
