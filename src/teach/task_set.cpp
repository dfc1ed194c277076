#include "rung/teach/task_set.hpp"

namespace rung {
namespace {

int lowest_bit(int value) { return value & -value; }

}  // namespace

int TaskSet::at(int rank) const {
  auto left = static_cast<std::uint32_t>(rank);
  int word = 0;
  for (int step = 1 << (31 - __builtin_clz(word_count())); step > 0; step /= 2) {
    if (word + step > word_count() || count(word + step) > left) continue;
    word += step;
    left -= count(word);
  }
  std::uint32_t bits = words_[word];
  // A word's members usually fill it from the start, as when no task is ruled out.
  if ((bits & (bits + 1)) == 0) return 32 * word + static_cast<int>(left);
  for (; left > 0; --left) bits &= bits - 1;
  return 32 * word + __builtin_ctz(bits);
}

int TaskSet::rank_of(int task) const {
  const std::uint32_t earlier = words_[task / 32] & ((1U << (task % 32)) - 1);
  return members_in_words(task / 32) + __builtin_popcount(earlier);
}

void TaskSet::set(int task, bool member) const {
  if (member == contains(task)) return;
  words_[task / 32] ^= 1U << (task % 32);
  for (int node = task / 32 + 1; node <= word_count(); node += lowest_bit(node))
    count(node) = member ? count(node) + 1 : count(node) - 1;
}

int TaskSet::members_in_words(int words) const {
  std::uint32_t members = 0;
  for (int node = words; node > 0; node -= lowest_bit(node)) members += count(node);
  return static_cast<int>(members);
}

}  // namespace rung
