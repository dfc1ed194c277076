#include "rung/teach/statistics.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// A float mean could not register one more episode among many more than this.
constexpr std::uint64_t kLongestMemory = 1U << 20U;

void count(Tally& tally, const Episode& episode) {
  const float share = 1.0F / to_float(std::min(++tally.episodes, kLongestMemory));
  tally.success += share * (episode.grade.value_or(episode.success ? 1.0F : 0.0F) - tally.success);
  tally.total_return += share * (episode.total_return - tally.total_return);
  tally.steps += share * (static_cast<float>(episode.steps) - tally.steps);
}

void tally_fields(Archive& archive, Tally& tally) {
  archive.field(tally.episodes);
  archive.field(tally.success);
  archive.field(tally.total_return);
  archive.field(tally.steps);
}

}  // namespace

Status BorrowingStatistics::check(const TaskSpace& space, int bins) {
  RUNG_TRY(space.check());
  return require(bins >= 1 && bins <= kMostBins, Code::out_of_range,
                 "the number of bins (1 to 4,096)");
}

Status BorrowingStatistics::init(const TaskSpace& space, int bins, Memory memory) {
  RUNG_TRY(check(space, bins));
  RUNG_TRY(require(memory.data != nullptr && memory.bytes >= memory_bytes(space, bins),
                   Code::too_small, "the statistics' memory"));
  Arena arena(memory);
  memory_ = Buffers(arena, space, bins);
  space_ = space.with_own_bounds(memory_.low, memory_.high);
  overall_ = {};
  bins_ = bins;
  initialised_ = true;
  return {};
}

Status BorrowingStatistics::check(const Task& task, const Episode& episode) const {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the statistics object"));
  RUNG_TRY(require(space_.contains(task), Code::out_of_range, "the task"));
  return check_episode(episode);
}

Status BorrowingStatistics::add(const Task& task, const Episode& episode) {
  RUNG_TRY(check(task, episode));
  count(overall_, episode);
  if (space_.finite()) count(memory_.tasks[task.index], episode);
  for (int dim = 0; dim < space_.dims; ++dim) {
    const float value =
        space_.finite() ? space_.contexts.row(task.index, space_.dims)[dim] : task.context[dim];
    const auto bin = static_cast<int>(space_.to_unit(dim, value) * static_cast<float>(bins_));
    count(memory_.bins.row(dim, bins_)[std::clamp(bin, 0, bins_ - 1)], episode);
  }
  return {};
}

void BorrowingStatistics::clear() {
  overall_ = {};
  memory_.tasks.fill({});
  memory_.bins.fill({});
}

void BorrowingStatistics::fields(Archive& archive) {
  archive.guard(initialised_);
  archive.section("statistics", 1, [&] {
    tally_fields(archive, overall_);
    archive.rows(space_.tasks, [&](int index) { tally_fields(archive, memory_.tasks[index]); });
    archive.section("bins", 1, [&] {
      archive.depends_on("the low bound", space_.low);
      archive.depends_on("the high bound", space_.high);
      for (Tally& tally : memory_.bins) tally_fields(archive, tally);
    });
  });
}

}  // namespace rung
