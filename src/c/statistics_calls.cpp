#include "rung/teach/statistics.hpp"

#include "batch.hpp"

using namespace rung;
using namespace rung::c;

namespace {

BorrowingStatistics& core(rung_statistics* statistics) {
  return *reinterpret_cast<BorrowingStatistics*>(statistics);
}
const BorrowingStatistics& core(const rung_statistics* statistics) {
  return *reinterpret_cast<const BorrowingStatistics*>(statistics);
}

Status measure(const rung_space& given, int bins, TaskSpace& space, std::size_t& bytes) {
  RUNG_TRY(to_space(given, space));
  RUNG_TRY(BorrowingStatistics::check(space, bins));
  bytes = kAlignment + sizeof(BorrowingStatistics) + BorrowingStatistics::memory_bytes(space, bins);
  return {};
}

Status copy_out(Span<const Tally> tallies, Span<rung_tally> out) {
  RUNG_TRY(require(out.size() == tallies.size(), Code::wrong_size, "the list of tallies"));
  for (int place = 0; place < out.size(); ++place) {
    const Tally& tally = tallies[place];
    out[place] = {tally.episodes, tally.success, tally.total_return, tally.steps};
  }
  return {};
}

}  // namespace

rung_status rung_statistics_bytes(const rung_space* space, int32_t bins, size_t* bytes) {
  TaskSpace described;
  return guarded([&] { return measure(*space, bins, described, *bytes); }, space, bytes);
}

rung_status rung_statistics_create(const rung_space* space, int32_t bins, void* memory,
                                   size_t bytes, rung_statistics** statistics) {
  const auto create = [&] {
    TaskSpace described;
    std::size_t needed = 0;
    RUNG_TRY(measure(*space, bins, described, needed));
    RUNG_TRY(require(bytes >= needed, Code::too_small, "the statistics' memory"));
    BorrowingStatistics& made = Arena({memory, bytes}).take<BorrowingStatistics>(1)[0];
    RUNG_TRY(made.init(described, bins,
                       {&made + 1, BorrowingStatistics::memory_bytes(described, bins)}));
    *statistics = reinterpret_cast<rung_statistics*>(&made);
    return Status();
  };
  return guarded(create, space, memory, statistics);
}

rung_status rung_statistics_add(rung_statistics* statistics, const rung_lessons* lessons,
                                const rung_episodes* episodes) {
  const auto add = [&] {
    const Columns columns(core(statistics).space(), *lessons, episodes);
    RUNG_TRY(columns.check_tasks());
    for (int place = 0; place < columns.size(); ++place)
      RUNG_TRY(core(statistics).check(columns.task(place), columns.episode(place)));
    for (int place = 0; place < columns.size(); ++place)
      RUNG_TRY(core(statistics).add(columns.task(place), columns.episode(place)));
    return Status();
  };
  return guarded(add, statistics, lessons, episodes);
}

rung_status rung_statistics_tasks(const rung_statistics* statistics, rung_tally* tallies,
                                  int32_t count) {
  const auto get = [&] { return copy_out(core(statistics).tasks(), {tallies, count}); };
  return guarded(get, statistics, tallies);
}

rung_status rung_statistics_bins(const rung_statistics* statistics, int32_t dim,
                                 rung_tally* tallies, int32_t count) {
  const auto get = [&] {
    RUNG_TRY(require(dim >= 0 && dim < core(statistics).space().dims, Code::out_of_range,
                     "the dimension"));
    return copy_out(core(statistics).bins(dim), {tallies, count});
  };
  return guarded(get, statistics, tallies);
}

rung_status rung_statistics_clear(rung_statistics* statistics) {
  const auto clear = [&] {
    core(statistics).clear();
    return Status();
  };
  return guarded(clear, statistics);
}
