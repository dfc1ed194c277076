#include "rung/teach/level_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "rung/core/finite.hpp"

namespace rung {

void TaskList::set(int place, const Task& task) const {
  if (dims_ == 0) indices_[place] = task.index;
  points_.row(place, dims_).copy_from({task.context.data(), dims_});
}

void TaskList::fields(Archive& archive) {
  archive.table(indices_, 0, kMaxTasks - 1);
  archive.table(points_);
}

void LevelBuffer::start(float beta, float rho) {
  rho_ = rho;
  // Summed from the lowest rank up, so that small weights are not rounded away.
  float total = 0.0F;
  for (int rank = capacity() - 1; rank >= 0; --rank) {
    rank_totals_[rank] = total +=
        std::exp(std::max(-std::log(static_cast<float>(rank + 1)) / beta, -60.0F));
  }
  slot_of_.fill(kNoSlot);
}

std::optional<Task> LevelBuffer::recall(const TaskSpace& space, int slot,
                                        std::uint64_t then) const {
  if (unchanged_since(slot, then)) return levels_.get(space, slot);
  if (slot < capacity() && tenures_[slot].earlier_since < then &&
      then <= tenures_[slot].earlier_until)
    return earlier_levels_.get(space, slot);
  return std::nullopt;
}

int LevelBuffer::draw(Rng& rng, std::uint64_t now) const {
  if (rng.chance(rho_)) {
    const std::uint64_t total = total_staleness(now);
    if (total == 0) return rng.below(size_);
    const std::uint64_t high_bits = rng.bits();
    std::uint64_t point = (high_bits << 32U | rng.bits()) % total;
    int slot = 0;
    for (; slot + 1 < size_ && point >= now - played_[slot]; ++slot) point -= now - played_[slot];
    return slot;
  }
  const float point = rank_totals_[0] - rng.uniform() * rank_weight(0, size_ - 1);
  const float* const totals = rank_totals_.data();
  const auto rank =
      static_cast<int>(std::upper_bound(totals + 1, totals + size_, point, std::greater<>()) -
                       totals) -
      1;
  const auto [first, last] = tied_ranks(rank);
  return by_rank_[first + rng.below(last - first + 1)];
}

// Levels with equal scores share the weight of their ranks.
float LevelBuffer::probability_at(int rank, std::uint64_t now) const {
  const auto [first, last] = tied_ranks(rank);
  const float by_score =
      rank_weight(first, last) / static_cast<float>(last - first + 1) / rank_weight(0, size_ - 1);
  const std::uint64_t total = total_staleness(now);
  const float by_staleness = total > 0 ? to_float(now - played_[by_rank_[rank]]) / to_float(total)
                                       : 1.0F / static_cast<float>(size_);
  return (1.0F - rho_) * by_score + rho_ * by_staleness;
}

void LevelBuffer::mark_played(int slot, std::uint64_t now) {
  played_total_ += now - played_[slot];
  played_[slot] = now;
}

void LevelBuffer::rescore(int slot, float score) {
  int* const first = by_rank_.begin();
  int* const old_place = first + rank_of(slot);
  const auto before = [&](int a, int b) { return ranks_before(a, b); };
  const bool rises = score > scores_[slot];
  scores_[slot] = score;
  if (rises) {
    int* const place = std::lower_bound(first, old_place, slot, before);
    std::copy_backward(place, old_place, old_place + 1);
    *place = slot;
  } else {
    *std::copy(old_place + 1, std::lower_bound(old_place + 1, first + size_, slot, before),
               old_place) = slot;
  }
}

void LevelBuffer::offer(const TaskSpace& space, const Task& task, float score, std::uint64_t now) {
  int slot = size_;
  if (size_ < capacity()) {
    scores_[slot] = -2.0F * kMaxMagnitude;  // Last, until it is rescored.
    played_[slot] = 0;
    by_rank_[size_++] = slot;
  } else {
    slot = least_likely(now);
    if (score < scores_[slot]) return;
    if (!slot_of_.empty()) slot_of_[levels_.index(slot)] = kNoSlot;
  }
  replace(space, slot, task, now);
  if (!slot_of_.empty()) slot_of_[task.index] = slot;
  mark_played(slot, now);
  rescore(slot, score);
}

void LevelBuffer::replace(const TaskSpace& space, int slot, const Task& task, std::uint64_t now) {
  if (!tenures_.empty()) {
    Tenure& tenure = tenures_[slot];
    if (played_[slot] > tenure.since) {
      earlier_levels_.set(slot, levels_.get(space, slot));
      tenure.earlier_since = tenure.since;
      tenure.earlier_until = now;
    }
    tenure.since = now;
  }
  levels_.set(slot, task);
}

void LevelBuffer::move_last_to(const TaskSpace& space, int slot, std::uint64_t now) {
  const int last = --size_;
  if (space.finite() && levels_.index(slot) < space.tasks) slot_of_[levels_.index(slot)] = kNoSlot;
  if (slot == last) return;
  replace(space, slot, levels_.get(space, last), now);
  scores_[slot] = scores_[last];
  played_[slot] = played_[last];
}

bool LevelBuffer::ranks_before(int first, int second) const {
  return scores_[first] != scores_[second] ? scores_[first] > scores_[second] : first < second;
}

int LevelBuffer::rank_of(int slot) const {
  const int* const first = by_rank_.begin();
  return static_cast<int>(std::lower_bound(first, first + size_, slot,
                                           [&](int a, int b) { return ranks_before(a, b); }) -
                          first);
}

std::array<int, 2> LevelBuffer::tied_ranks(int rank) const {
  const int* const first = by_rank_.begin();
  const auto higher = [&](int a, int b) { return scores_[a] > scores_[b]; };
  const bool alone = (rank == 0 || higher(first[rank - 1], first[rank])) &&
                     (rank + 1 == size_ || higher(first[rank], first[rank + 1]));
  if (alone) return {rank, rank};
  const auto [low, high] = std::equal_range(first, first + size_, first[rank], higher);
  return {static_cast<int>(low - first), static_cast<int>(high - first) - 1};
}

float LevelBuffer::rank_weight(int first, int last) const {
  return rank_totals_[first] - (last + 1 < capacity() ? rank_totals_[last + 1] : 0.0F);
}

// From the lowest rank up, until the rank alone makes a level likelier than the best so far.
int LevelBuffer::least_likely(std::uint64_t now) const {
  const float per_weight = (1.0F - rho_) / rank_weight(0, size_ - 1);
  const float per_draw = rho_ / to_float(std::max<std::uint64_t>(total_staleness(now), 1));
  int found = by_rank_[size_ - 1];
  float least = 2.0F;
  for (int rank = size_ - 1; rank >= 0; --rank) {
    const float by_score = per_weight * rank_weight(rank, rank);
    if (by_score >= least) break;
    const float chance = by_score + per_draw * to_float(now - played_[by_rank_[rank]]);
    if (chance >= least) continue;
    least = chance;
    found = by_rank_[rank];
  }
  return found;
}

// Everything that follows from the levels, their scores and when they were played.
void LevelBuffer::rebuild() {
  const Span<int> ranked = by_rank_.first(size_);
  const auto before = [&](int a, int b) { return ranks_before(a, b); };
  std::iota(ranked.begin(), ranked.end(), 0);
  std::sort(ranked.begin(), ranked.end(), before);
  played_total_ = std::accumulate(played_.begin(), played_.begin() + size_, std::uint64_t{0});
  for (int slot = 0; slot < size_ && !slot_of_.empty(); ++slot)
    slot_of_[levels_.index(slot)] = slot;
}

// A smaller buffer keeps the levels of its own slots.
void LevelBuffer::fields(Archive& archive) {
  archive.field(size_, 0, 1 << 20);
  levels_.fields(archive);
  if (archive.migrating()) {
    for (float& score : scores_) archive.expect(is_usable(archive.field(score)));
  } else {
    archive.table(scores_, -kMaxMagnitude, kMaxMagnitude);
  }
  const int kept = archive.table(played_);
  if (archive.loading()) {
    size_ = std::min(size_, kept);
    slot_of_.fill(kNoSlot);
  }
  if (archive.migrating()) return;
  earlier_levels_.fields(archive);
  archive.rows(tenures_.size(), [&](int slot) {
    archive.field(tenures_[slot].since);
    archive.field(tenures_[slot].earlier_since);
    archive.field(tenures_[slot].earlier_until);
  });
}

}  // namespace rung
