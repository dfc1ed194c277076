#include "rung/teach/adr.hpp"

#include <algorithm>

namespace rung {

Status AdrCore::check(const Config& config, const TaskSpace& space, const TeacherSize& /*size*/) {
  RUNG_TRY(require(config.low_mark <= config.high_mark, Code::out_of_range, "low_mark"));
  if (config.start.empty()) return {};
  RUNG_TRY(require(config.start.size() == space.dims, Code::wrong_size, "start"));
  return require(space.contains(Task::at(config.start)), Code::out_of_range, "start");
}

void AdrCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
}

// The operator's limits move the start too, if they leave it outside.
float AdrCore::bound(int side) const {
  const int dim = side / 2;
  const auto [lowest, highest] = limits(dim);
  const float origin = std::clamp(
      config_.start.empty() ? space().from_unit(dim, 0.5F) : config_.start[dim], lowest, highest);
  const float reach = static_cast<float>(memory_.steps_out[side]) * config_.step *
                      (space().high[dim] - space().low[dim]);
  return std::clamp(side % 2 == 0 ? origin - reach : origin + reach, lowest, highest);
}

Lesson AdrCore::draw(Rng& rng) const {
  Lesson lesson;
  for (int dim = 0; dim < space().dims; ++dim)
    lesson.task.context[dim] = rng.uniform(low(dim), high(dim));
  if (rng.chance(config_.boundary_probability)) {
    lesson.slot = rng.below(2 * space().dims);
    lesson.note = static_cast<float>(memory_.steps_out[lesson.slot]);
    lesson.task.context[lesson.slot / 2] = bound(lesson.slot);
  }
  return lesson;
}

void AdrCore::on_record(const Lesson& lesson, const Episode& episode) {
  const int side = lesson.slot;
  if (side < 0 || side >= 2 * space().dims ||
      lesson.note != static_cast<float>(memory_.steps_out[side]))
    return;
  const float success = episode.success ? 1.0F : 0.0F;
  memory_.queue_sum[side] +=
      config_.measure == AdrMeasure::success ? success : episode.total_return;
  if (++memory_.queued[side] < config_.queue_episodes) return;

  const float mean = memory_.queue_sum[side] / static_cast<float>(config_.queue_episodes);
  int& steps = memory_.steps_out[side];
  if (mean > config_.high_mark && bound(side) != limits(side / 2)[side % 2])
    steps = std::min(steps + 1, kMaxTasks);
  if (mean < config_.low_mark && steps > 0) --steps;
  memory_.queued[side] = 0;
  memory_.queue_sum[side] = 0.0F;
}

void AdrCore::own_fields(Archive& archive) {
  archive.array(memory_.steps_out, 0, kMaxTasks);
  archive.array(memory_.queued, 0, config_.queue_episodes - 1);
  archive.array(memory_.queue_sum);
}

}  // namespace rung
