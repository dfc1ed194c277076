#include "rung/teach/cohorts.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr int kMostCounted = 1 << 24;
// A lesson may never come back, as after a power cut. So a group is no longer awaited once later
// results outnumber its lessons by this much. That happens only when few episodes are so long.
constexpr int kPatience = 16;

}  // namespace

void Cohorts::Mean::add(const Mean& other) {
  if (other.count == 0) return;
  const float share = static_cast<float>(other.count) / static_cast<float>(count + other.count);
  value += share * (other.value - value);
  count = std::min(count + other.count, kMostCounted);
}

void Cohorts::Mean::fields(Archive& archive) {
  archive.field(count, 0, kMostCounted);
  archive.expect(is_within(archive.field(value), -2.0F * kMaxMagnitude, 2.0F * kMaxMagnitude));
}

void Cohorts::expect(std::uint64_t number) {
  next_.last = number;
  next_.open = std::min(next_.open + 1, kMostCounted);
}

void Cohorts::restart(std::uint64_t number) {
  *this = {};
  last_ignored_ = number;
}

Cohorts::Mean Cohorts::settle(std::uint64_t number, const Mean& result) {
  if (number <= last_ignored_) return {};
  if (awaited_.open == 0) {
    awaited_ = next_;
    next_ = {};
  }
  // The result of a lesson that was given up joins the awaited group.
  Group& group = number > awaited_.last && number <= next_.last ? next_ : awaited_;
  group.results.add(result);
  if (number > last_given_ && number <= group.last && group.open > 0) --group.open;

  const int lessons = awaited_.open + awaited_.results.count;
  if (awaited_.open > 0 && next_.results.count <= kPatience * lessons) return {};
  Mean complete = awaited_.results;
  last_given_ = std::max(last_given_, awaited_.last);
  awaited_ = {};
  if (next_.open == 0) {
    complete.add(next_.results);
    last_given_ = std::max(last_given_, next_.last);
    next_ = {};
  }
  return complete;
}

void Cohorts::fields(Archive& archive) {
  archive.field(last_ignored_);
  archive.field(last_given_);
  for (Group* group : {&awaited_, &next_}) {
    archive.field(group->last);
    archive.field(group->open, 0, kMostCounted);
    group->results.fields(archive);
  }
}

}  // namespace rung
