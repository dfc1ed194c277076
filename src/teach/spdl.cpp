// Moves are planned in units where a step u changes the mean by sd u and the log sd by u / sqrt(2).
// There KL(p || q) is about |u|^2 / 2, so the trust region is a ball.
#include "rung/teach/spdl.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"

namespace rung {
namespace {

constexpr float kRootHalf = 0.70710678F;
constexpr float kSmallestSd = 1e-5F;
constexpr float kLargestLogSd = 1.0F;  // A wider one would only fill the corners.

float log_density(Span<const float> gaussian, Span<const float> point) {
  float total = 0.0F;
  for (int dim = 0; dim < point.size(); ++dim) {
    const float log_sd = gaussian[point.size() + dim];
    const float score = (point[dim] - gaussian[dim]) * std::exp(-log_sd);
    total -= 0.5F * score * score + log_sd;
  }
  return total;
}

float divergence(Span<const float> from, Span<const float> to) {
  const int dims = from.size() / 2;
  float total = 0.0F;
  for (int dim = 0; dim < dims; ++dim) {
    const float log_ratio = from[dims + dim] - to[dims + dim];
    const float gap = (from[dim] - to[dim]) * std::exp(-to[dims + dim]);
    total += 0.5F * (std::exp(2.0F * log_ratio) + gap * gap - 1.0F) - log_ratio;
  }
  return total;
}

// Scales to length 1, and returns the length that it had.
float to_direction(Span<float> vector) {
  const float largest = as_array(vector).abs().maxCoeff();
  if (largest < 1e-20F) return 0.0F;
  as_array(vector) /= largest;
  const float length = std::sqrt(as_array(vector).square().sum());
  as_array(vector) /= length;
  return largest * length;
}

}  // namespace

Status SpdlCore::check(const Config& config, const TaskSpace& space, const TeacherSize& size) {
  RUNG_TRY(require(size.capacity >= 1, Code::out_of_range, "capacity"));
  RUNG_TRY(require(!config.value_threshold.empty(), Code::missing, "value_threshold"));
  RUNG_TRY(require(config.value_threshold.size() == 1, Code::wrong_size, "value_threshold"));
  const auto fits = [&](const Numbers& list, const char* name) {
    return require(list.empty() || list.size() == space.dims, Code::wrong_size, name);
  };
  RUNG_TRY(fits(config.initial_mean, "initial_mean"));
  RUNG_TRY(fits(config.initial_sd, "initial_sd"));
  RUNG_TRY(fits(config.target_sd, "target_sd"));
  RUNG_TRY(fits(config.minimum_sd, "minimum_sd"));
  return require(config.initial_mean.empty() || space.contains(Task::at(config.initial_mean)),
                 Code::out_of_range, "initial_mean");
}

void SpdlCore::start(const Config& config, const Buffers& buffers) {
  memory_ = buffers;
  threshold_ = config.value_threshold[0];
  step_kl_ = config.step_kl;
  release_kl_ = config.release_kl;
  updates_to_wait_ = config.wait_updates;
  threshold_reached_ = false;
  const int dims = space().dims;
  for (int dim = 0; dim < dims; ++dim) {
    const float width = space().high[dim] - space().low[dim];
    const auto log_sd = [&](const Numbers& given, float usual) {
      const float sd = given.empty() || width == 0.0F ? usual : given[dim] / width;
      return std::min(std::log(std::max(sd, kSmallestSd)), kLargestLogSd);
    };
    memory_.gaussian[dim] =
        config.initial_mean.empty() ? 0.5F : space().to_unit(dim, config.initial_mean[dim]);
    memory_.gaussian[dims + dim] = log_sd(config.initial_sd, 0.25F);
    memory_.goal[dims + dim] = log_sd(config.target_sd, 0.0005F);
    memory_.minimum_log_sd[dim] = log_sd(config.minimum_sd, 0.025F);
  }
  on_operator_change();
}

float SpdlCore::sd(int dim) const {
  return std::exp(memory_.gaussian[space().dims + dim]) * (space().high[dim] - space().low[dim]);
}

// The lesson carries the seed of its point, from which on_issue() recovers it unclipped.
Lesson SpdlCore::draw(Rng& rng) const {
  Lesson lesson;
  lesson.slot = static_cast<int>(rng.bits() >> 1U);
  const Span<float> unit = memory_.candidate.first(space().dims);
  draw_point(lesson.slot, unit);
  lesson.task = task_at(unit);
  return lesson;
}

void SpdlCore::on_issue(const Lesson& lesson) {
  const int place = place_of(lesson.serial);
  draw_point(lesson.slot, point(place));
  memory_.serials[place] = lesson.serial;
  memory_.log_densities[place] = log_density(memory_.gaussian, point(place));
  memory_.finished[place] = 0;
}

void SpdlCore::on_record(const Lesson& lesson, const Episode& /*episode*/) {
  const int place = place_of(lesson.serial);
  if (memory_.serials[place] == lesson.serial) memory_.finished[place] = 1;
}

Status SpdlCore::on_update(const Report& report) {
  int finished = 0;
  for (int place = 0; place < memory_.finished.size(); ++place) {
    if (memory_.finished[place] == 0) continue;
    memory_.values[place] = report.critic(task_at(point(place)));
    RUNG_TRY(require(is_usable(memory_.values[place]), Code::not_finite, "the critic's value"));
    ++finished;
  }
  if (updates_to_wait_ > 0) {
    --updates_to_wait_;
  } else if (finished < 2) {
    return {};  // Too few to tell a direction: they wait for more.
  } else {
    move();
  }
  memory_.finished.fill(0);
  return {};
}

void SpdlCore::on_operator_change() {
  Task goal = target();
  clip(goal);
  for (int dim = 0; dim < space().dims; ++dim)
    memory_.goal[dim] = space().to_unit(dim, goal.context[dim]);
}

void SpdlCore::draw_point(int seed, Span<float> unit) const {
  Rng rng(static_cast<std::uint64_t>(seed));
  for (int dim = 0; dim < unit.size(); ++dim) {
    unit[dim] =
        memory_.gaussian[dim] + std::exp(memory_.gaussian[unit.size() + dim]) * rng.normal();
  }
}

Task SpdlCore::task_at(Span<const float> unit) const {
  Task task;
  for (int dim = 0; dim < unit.size(); ++dim) task.context[dim] = space().from_unit(dim, unit[dim]);
  clip(task);
  return task;
}

float SpdlCore::importance(Span<const float> gaussian, int place) const {
  if (memory_.finished[place] == 0) return 0.0F;
  return std::exp(std::clamp(log_density(gaussian, point(place)) - memory_.log_densities[place],
                             -20.0F, 20.0F));
}

float SpdlCore::expected_value(Span<const float> gaussian) const {
  float weights = 0.0F;
  float total = 0.0F;
  for (int place = 0; place < memory_.finished.size(); ++place) {
    const float weight = importance(gaussian, place);
    weights += weight;
    if (weight > 0.0F) total += weight * memory_.values[place];
  }
  return total / weights;
}

// The directions in which the KL to the goal falls, and in which J rises.
void SpdlCore::find_slopes(float value, bool floored) {
  const int dims = space().dims;
  const Span<const float> now = memory_.gaussian;
  memory_.to_value.fill(0.0F);
  float weights = 0.0F;
  for (int place = 0; place < memory_.finished.size(); ++place) {
    const float weight = importance(now, place);
    weights += weight;
    for (int dim = 0; dim < dims && weight > 0.0F; ++dim) {
      const float score =
          std::clamp((point(place)[dim] - now[dim]) * std::exp(-now[dims + dim]), -100.0F, 100.0F);
      memory_.to_value[dim] += weight * (memory_.values[place] - value) * score;
      memory_.to_value[dims + dim] +=
          weight * (memory_.values[place] - value) * score * score * kRootHalf;
    }
  }
  as_array(memory_.to_value) /= weights;
  for (int dim = 0; dim < dims; ++dim) {
    const float ratio = std::exp(now[dims + dim] - memory_.goal[dims + dim]);
    memory_.to_goal[dim] =
        (memory_.goal[dim] - now[dim]) * ratio * std::exp(-memory_.goal[dims + dim]);
    memory_.to_goal[dims + dim] = (1.0F - ratio * ratio) * kRootHalf;
    if (!floored || now[dims + dim] > memory_.minimum_log_sd[dim]) continue;
    for (const Span<float> slope : {memory_.to_goal, memory_.to_value})
      slope[dims + dim] = std::max(slope[dims + dim], 0.0F);
  }
}

// Turns to_goal into the best direction along which J, taken as linear, ends at the threshold or
// above.
void SpdlCore::plan_approach(float value) {
  auto direction = as_array(memory_.to_goal);
  const auto uphill = as_array(memory_.to_value);
  to_direction(memory_.to_goal);
  const float rise = to_direction(memory_.to_value) * std::sqrt(2.0F * step_kl_);
  const float along = (direction * uphill).sum();
  if (value + rise * along >= threshold_) return;
  const float allowed_along = (threshold_ - value) / rise;
  direction -= along * uphill;
  to_direction(memory_.to_goal);
  direction = std::sqrt(std::max(0.0F, 1.0F - allowed_along * allowed_along)) * direction +
              allowed_along * uphill;
}

void SpdlCore::move() {
  const int dims = space().dims;
  const Span<float> now = memory_.gaussian;
  const Span<float> next = memory_.candidate;
  const float value = expected_value(now);
  const bool approaching = value >= threshold_;
  if (!approaching && threshold_reached_) return;
  threshold_reached_ = approaching;

  const float distance = divergence(now, memory_.goal);
  const bool floored = distance > release_kl_;
  find_slopes(value, floored);
  if (approaching) {
    plan_approach(value);
  } else {
    to_direction(memory_.to_value);
  }
  const Span<const float> direction = approaching ? memory_.to_goal : memory_.to_value;

  float length = std::sqrt(2.0F * step_kl_);
  for (int attempt = 0; attempt < 24; ++attempt, length *= 0.8F) {
    for (int dim = 0; dim < dims; ++dim) {
      const float log_sd = now[dims + dim];
      const float lowest =
          floored ? std::min(log_sd, memory_.minimum_log_sd[dim]) : std::log(kSmallestSd);
      next[dim] = std::clamp(now[dim] + length * direction[dim] * std::exp(log_sd), 0.0F, 1.0F);
      next[dims + dim] = std::min(
          std::max(log_sd + length * direction[dims + dim] * kRootHalf, lowest), kLargestLogSd);
    }
    if (!(divergence(now, next) <= step_kl_)) continue;
    const float next_value = expected_value(next);
    if (approaching ? next_value >= threshold_ && divergence(next, memory_.goal) < distance
                    : next_value > value) {
      return now.copy_from(next);
    }
  }
}

void SpdlCore::own_fields(Archive& archive) {
  for (float& value : memory_.gaussian)
    archive.expect(is_within(archive.field(value), -12.0F, kLargestLogSd));
  archive.array(memory_.serials);
  archive.array(memory_.points);
  archive.array(memory_.log_densities);
  archive.array(memory_.finished, 1);
  archive.field(updates_to_wait_, 0, static_cast<int>(kMaxCount));
  archive.field(threshold_reached_);
  if (archive.loading()) on_operator_change();
}

}  // namespace rung
