#include "rung/teach/adr.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

constexpr float kScoutsWhileSearching = 0.5F;
constexpr float kScoutsForScale = 0.1F;
// A mean of 6 successes in 10 must reach a mark of 0.6, however each was rounded.
constexpr float kRounding = 1e-6F;

}  // namespace

Status AdrCore::check(const Config& config, const TaskSpace& space,
                      const TeacherSize& /*size*/) const {
  RUNG_TRY(require(config.low_mark <= config.high_mark, Code::out_of_range, "low_mark"));
  RUNG_TRY(require(config.measure != AdrMeasure::success || config.high_mark <= 1.0F,
                   Code::out_of_range, "high_mark"));
  if (config.start.empty()) return {};
  RUNG_TRY(require(config.start.size() == space.dims, Code::wrong_size, "start"));
  return require(space.contains(Task::at(config.start)), Code::out_of_range, "start");
}

void AdrCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  solved_scouts_ = 0.0F;
  judged_any_ = searching_ = false;
  for (int dim = 0; dim < space().dims; ++dim)
    memory_.start[dim] = config.start.empty() ? space().from_unit(dim, 0.5F) : config.start[dim];
}

// The operator's limits move the start too, if they leave it outside.
float AdrCore::origin(int dim) const {
  const auto [lowest, highest] = limits().bounds(dim);
  return std::clamp(memory_.start[dim], lowest, highest);
}

float AdrCore::bound(int side) const {
  const auto [lowest, highest] = limits().bounds(side / 2);
  const float reach = memory_.sides[side].reach;
  return std::clamp(origin(side / 2) + (side % 2 == 0 ? -reach : reach), lowest, highest);
}

float AdrCore::scout_share() const {
  if (searching_) return kScoutsWhileSearching;
  const bool needs_scale = config_.measure == AdrMeasure::success && judge().from_return();
  return needs_scale && judged_any_ ? kScoutsForScale : 0.0F;
}

Lesson AdrCore::draw(Rng& rng) const {
  if (const float share = scout_share(); share > 0.0F && rng.chance(share))
    return {draw_uniform(rng).task, 0, 0.0F, kScout};
  Lesson lesson;
  for (int dim = 0; dim < space().dims; ++dim)
    lesson.task.context[dim] = rng.uniform(low(dim), high(dim));
  if (rng.chance(config_.boundary_probability)) {
    lesson.origin = rng.below(2 * space().dims);
    lesson.task.context[lesson.origin / 2] = bound(lesson.origin);
  }
  return lesson;
}

Lesson AdrCore::issue() {
  const Lesson lesson = draw(rng());
  if (is_side(lesson.origin)) memory_.sides[lesson.origin].running.expect(lessons_issued());
  return lesson;
}

void AdrCore::on_record(const Lesson& lesson, const Result& result) {
  const bool by_success = config_.measure == AdrMeasure::success;
  if (result.first_reported && by_success) {
    solved_scouts_ = 0.0F;
    for (Buffers::Side& side : memory_.sides) {
      side.running.zero_results();
      side.queue.value = 0.0F;
    }
  }
  const float value = by_success ? result.success : result.total_return;
  if (lesson.origin == kScout && searching_ && value >= config_.high_mark)
    add_solved_scout(lesson.task);
  if (is_side(lesson.origin))
    add_to_queue(lesson.origin, memory_.sides[lesson.origin].running.add(result.number, value));
}

void AdrCore::on_abandon(const Lesson& lesson, std::uint64_t number) {
  if (is_side(lesson.origin))
    add_to_queue(lesson.origin, memory_.sides[lesson.origin].running.abandon(number));
}

void AdrCore::add_solved_scout(const Task& task) {
  solved_scouts_ += 1.0F;
  for (int dim = 0; dim < space().dims; ++dim) {
    float& centre = memory_.solved_centre[dim];
    centre += (task.context[dim] - centre) / solved_scouts_;
  }
  if (solved_scouts_ < static_cast<float>(config_.queue_episodes)) return;
  memory_.start.copy_from(memory_.solved_centre);
  for (int side = 0; side < memory_.sides.size(); ++side) move(side, 0.0F);
  solved_scouts_ = 0.0F;
  searching_ = false;
}

void AdrCore::add_to_queue(int side, const Cohorts::Mean& results) {
  Buffers::Side& state = memory_.sides[side];
  state.queue.add(results);
  if (state.queue.count < config_.queue_episodes) return;
  const float mean = state.queue.value;
  const float slack = kRounding * std::abs(mean);
  const float stride = step(side / 2);
  state.queue = {};
  judged_any_ = true;
  if (mean + slack >= config_.high_mark) {
    searching_ = false;
    if (bound(side) != limits().bounds(side / 2)[side % 2]) move(side, state.reach + stride);
  } else if (mean - slack <= config_.low_mark && state.reach > 0.0F) {
    // The limits may hold the bound nearer than its reach.
    const float reach = std::min(state.reach, std::abs(bound(side) - origin(side / 2)));
    move(side, reach > 1.001F * stride ? reach - stride : 0.0F);
  } else if (mean - slack <= config_.low_mark && config_.start.empty()) {
    searching_ = std::all_of(memory_.sides.begin(), memory_.sides.end(),
                             [](const Buffers::Side& any) { return any.reach == 0.0F; });
  }
}

void AdrCore::move(int side, float reach) {
  memory_.sides[side].reach = reach;
  memory_.sides[side].queue = {};
  memory_.sides[side].running.restart(lessons_issued());
}

// The bounds are stored in the box's own units, so another box or step leaves them where they are.
void AdrCore::own_fields(Archive& archive) {
  if (archive.migrating()) return fields_of_format_1(archive);
  archive.field(judged_any_);
  archive.field(searching_);
  archive.expect(is_within(archive.field(solved_scouts_), 0.0F, kMaxCount));
  archive.array(memory_.solved_centre, -kMaxMagnitude, kMaxMagnitude);
  for (int dim = 0; dim < space().dims; ++dim) {
    float saved_start = memory_.start[dim];
    archive.expect(is_usable(archive.field(saved_start)));
    Buffers::Side& below = memory_.sides[2 * dim];
    Buffers::Side& above = memory_.sides[2 * dim + 1];
    archive.expect(is_within(archive.field(below.reach), 0.0F, 8.0F * kMaxMagnitude));
    archive.expect(is_within(archive.field(above.reach), 0.0F, 8.0F * kMaxMagnitude));
    if (!archive.loading()) continue;
    memory_.start[dim] = config_.start.empty()
                             ? std::clamp(saved_start, space().low[dim], space().high[dim])
                             : config_.start[dim];
    const float shift = memory_.start[dim] - saved_start;
    const bool among_earned = shift >= -below.reach && shift <= above.reach;
    below.reach = among_earned ? below.reach + shift : 0.0F;
    above.reach = among_earned ? above.reach - shift : 0.0F;
  }
  if (archive.loading()) searching_ = searching_ && config_.start.empty();
  archive.section("queues", 1, [&] {
    archive.depends_on("measure", config_.measure);
    for (Buffers::Side& side : memory_.sides) {
      side.running.fields(archive);
      side.queue.fields(archive);
    }
  });
}

// Format 1 counted steps from the start, and kept each queue's sum.
[[gnu::noinline]] void AdrCore::fields_of_format_1(Archive& archive) {
  std::array<int, 2 * kMaxTaskDims> steps{};
  std::array<int, 2 * kMaxTaskDims> queued{};
  std::array<float, 2 * kMaxTaskDims> sums{};
  const int sides = memory_.sides.size();
  archive.array({steps.data(), sides}, 0, kMaxTasks);
  archive.array({queued.data(), sides}, 0, static_cast<int>(kMaxCount));
  archive.array(Span<float>(sums.data(), sides));
  for (int side = 0; side < sides && archive.loading(); ++side) {
    memory_.sides[side].reach = static_cast<float>(steps[side]) * step(side / 2);
    memory_.sides[side].queue = {queued[side],
                                 sums[side] / static_cast<float>(std::max(queued[side], 1))};
  }
}

}  // namespace rung
