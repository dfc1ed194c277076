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
constexpr float kLargestLogSd = 1.0F;      // A wider one would only fill the corners.
constexpr float kUniformSd = 0.28867513F;  // Of a uniform choice from 0 to 1.
constexpr int kSuccessEpisodes = 30;       // The success rate spans about this many.
constexpr float kValueRangeMoves = 200.0F;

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

Status SpdlCore::check(const Config& config, const TaskSpace& space,
                       const TeacherSize& size) const {
  RUNG_TRY(require(size.capacity >= 2, Code::out_of_range, "capacity"));
  RUNG_TRY(require(config.value_threshold.size() <= 1, Code::wrong_size, "value_threshold"));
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
  running_ = {};
  successes_ = {};
  value_range_ = {};
  threshold_ =
      config.value_threshold.empty() ? std::nullopt : std::optional(config.value_threshold[0]);
  success_mark_ = config.success_mark;
  issued_since_move_ = 0;
  target_sd_given_ = !config.target_sd.empty();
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
    memory_.target_log_sd[dim] = log_sd(config.target_sd, 0.0005F);
    memory_.minimum_log_sd[dim] = log_sd(config.minimum_sd, 0.025F);
  }
  on_aim();
}

float SpdlCore::sd(int dim) const {
  return std::exp(memory_.gaussian[space().dims + dim]) * (space().high[dim] - space().low[dim]);
}

Lesson SpdlCore::draw(Rng& rng) const {
  return {draw_point(rng, memory_.candidate.first(space().dims))};
}

Lesson SpdlCore::issue() {
  const int capacity = memory_.values.size();
  const int place = issued_since_move_ % capacity;
  // Past the capacity, the count only says where the oldest point is.
  issued_since_move_ = issued_since_move_ + 1 < 2 * capacity ? issued_since_move_ + 1 : capacity;
  running_.expect(lessons_issued());
  return {draw_point(rng(), point(place))};
}

void SpdlCore::on_record(const Lesson& /*lesson*/, const Result& result) {
  if (result.first_reported) {
    running_.zero_results();
    successes_.value = 0.0F;
  }
  add_successes(running_.add(result.number, result.success));
}

void SpdlCore::on_abandon(const Lesson& /*lesson*/, std::uint64_t number) {
  add_successes(running_.abandon(number));
}

void SpdlCore::add_successes(const Cohorts::Mean& successes) {
  successes_.add(successes);
  successes_.count = std::min(successes_.count, kSuccessEpisodes);
}

Status SpdlCore::on_update(const Report& report) {
  const int count = samples();
  const int dims = space().dims;
  for (int place = 0; place < count; ++place)
    memory_.contexts.row(place, dims).copy_from({task_at(point(place)).context.data(), dims});
  if (count > 0) {
    RUNG_TRY(report.critic.ask({count, dims, memory_.contexts.first(count * dims), {}, false},
                               memory_.values.first(count)));
  }
  if (updates_to_wait_ > 0) {
    --updates_to_wait_;
  } else if (count < 2 || (!threshold_ && successes_.count == 0)) {
    return {};  // Too few to tell a direction: they wait for more.
  } else {
    move();
  }
  issued_since_move_ = 0;
  return {};
}

// A Gaussian that lies outside the limits, or is far wider, would put its lessons on their edges.
void SpdlCore::on_confine() {
  const int dims = space().dims;
  for (int dim = 0; dim < dims; ++dim) {
    const float low = unit_limit(dim, 0);
    const float high = unit_limit(dim, 1);
    if (limits().bounds(dim) == Interval{space().low[dim], space().high[dim]}) continue;
    float& log_sd = memory_.gaussian[dims + dim];
    log_sd = std::min(log_sd, std::log(std::max(0.25F * (high - low), kSmallestSd)));
    const float margin = std::min(2.0F * std::exp(log_sd), 0.5F * (high - low));
    memory_.gaussian[dim] = std::min(std::max(memory_.gaussian[dim], low + margin), high - margin);
  }
  issued_since_move_ = 0;
  on_aim();
}

void SpdlCore::on_aim() {
  const int dims = space().dims;
  for (int dim = 0; dim < dims; ++dim) {
    const float low = space().to_unit(dim, aimed_bounds(dim)[0]);
    const float high = space().to_unit(dim, aimed_bounds(dim)[1]);
    const float own_log_sd = std::log(std::max(kUniformSd * (high - low), kSmallestSd));
    const float given = memory_.target_log_sd[dim];
    memory_.goal[dim] = 0.5F * (low + high);
    memory_.goal[dims + dim] = target_sd_given_ ? given : std::max(given, own_log_sd);
  }
}

void SpdlCore::on_load() {
  for (int dim = 0; dim < space().dims; ++dim) {
    const float mean = memory_.gaussian[dim];
    if (mean < unit_limit(dim, 0) || mean > unit_limit(dim, 1)) return on_confine();
  }
  on_aim();
}

Task SpdlCore::draw_point(Rng& rng, Span<float> unit) const {
  for (int dim = 0; dim < unit.size(); ++dim) {
    unit[dim] =
        memory_.gaussian[dim] + std::exp(memory_.gaussian[unit.size() + dim]) * rng.normal();
  }
  return task_at(unit);
}

Task SpdlCore::task_at(Span<const float> unit) const {
  Task task;
  for (int dim = 0; dim < unit.size(); ++dim) task.context[dim] = space().from_unit(dim, unit[dim]);
  limits().clip(task);
  return task;
}

// All the points were drawn from the present Gaussian.
float SpdlCore::expected_value(Span<const float> gaussian) const {
  float weights = 0.0F;
  float total = 0.0F;
  for (int place = 0; place < samples(); ++place) {
    const float log_ratio =
        log_density(gaussian, point(place)) - log_density(memory_.gaussian, point(place));
    const float weight = std::exp(std::clamp(log_ratio, -20.0F, 20.0F));
    weights += weight;
    total += weight * memory_.values[place];
  }
  return total / weights;
}

// The range of the critic's values stands for the step from always failing to always succeeding.
float SpdlCore::threshold_for(float value) {
  if (threshold_) return *threshold_;
  const auto [least, most] =
      std::minmax_element(memory_.values.begin(), memory_.values.begin() + samples());
  value_range_.add(*least, kValueRangeMoves);
  value_range_.add(*most, kValueRangeMoves);
  const float range = std::max(value_range_.high() - value_range_.low(), 1e-3F * std::abs(value));
  return value - (successes_.value - success_mark_) * std::max(range, 1e-20F);
}

// The floor on the sd keeps a KL of its own, which grows with the number of dimensions. It must end
// before that is all that is left, or the Gaussian would never narrow.
bool SpdlCore::is_floored(float distance) const {
  const int dims = space().dims;
  const Span<float> at_floor = memory_.candidate;
  at_floor.copy_from(memory_.goal);
  for (int dim = 0; dim < dims; ++dim)
    at_floor[dims + dim] = std::max(at_floor[dims + dim], memory_.minimum_log_sd[dim]);
  return release_kl_ == 0.0F ||
         distance > std::max(release_kl_, 2.0F * divergence(at_floor, memory_.goal));
}

// The directions in which the KL to the goal falls, and in which J rises.
void SpdlCore::find_slopes(float value, bool floored) {
  const int dims = space().dims;
  const Span<const float> now = memory_.gaussian;
  memory_.to_value.fill(0.0F);
  for (int place = 0; place < samples(); ++place) {
    for (int dim = 0; dim < dims; ++dim) {
      const float score =
          std::clamp((point(place)[dim] - now[dim]) * std::exp(-now[dims + dim]), -100.0F, 100.0F);
      memory_.to_value[dim] += (memory_.values[place] - value) * score;
      memory_.to_value[dims + dim] += (memory_.values[place] - value) * score * score * kRootHalf;
    }
  }
  as_array(memory_.to_value) /= static_cast<float>(samples());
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
void SpdlCore::plan_approach(float value, float threshold) {
  auto direction = as_array(memory_.to_goal);
  const auto uphill = as_array(memory_.to_value);
  to_direction(memory_.to_goal);
  const float rise = to_direction(memory_.to_value) * std::sqrt(2.0F * step_kl_);
  const float along = (direction * uphill).sum();
  if (value + rise * along >= threshold) return;
  const float allowed_along = (threshold - value) / rise;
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
  const float threshold = threshold_for(value);
  const bool approaching = value >= threshold;
  const bool lost = !threshold_ && successes_.value < 0.5F * success_mark_;
  if (!approaching && threshold_reached_ && !lost) return;
  threshold_reached_ = approaching;

  const float distance = divergence(now, memory_.goal);
  const bool floored = is_floored(distance);
  find_slopes(value, floored);
  if (approaching) {
    plan_approach(value, threshold);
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
      next[dim] = std::clamp(now[dim] + length * direction[dim] * std::exp(log_sd),
                             unit_limit(dim, 0), unit_limit(dim, 1));
      next[dims + dim] = std::min(
          std::max(log_sd + length * direction[dims + dim] * kRootHalf, lowest), kLargestLogSd);
    }
    if (!(divergence(now, next) <= step_kl_)) continue;
    const float next_value = expected_value(next);
    if (approaching ? next_value >= threshold && divergence(next, memory_.goal) < distance
                    : next_value > value) {
      return now.copy_from(next);
    }
  }
}

// The Gaussian is scaled to the box, so another box scales it anew.
void SpdlCore::own_fields(Archive& archive) {
  if (archive.migrating()) return fields_of_format_1(archive);
  const int dims = space().dims;
  archive.array(memory_.gaussian, -12.0F, kLargestLogSd);
  for (int dim = 0; dim < dims; ++dim) {
    const auto [scale, shift] = unit_fields(archive, dim);
    if (!archive.loading() || (scale == 1.0F && shift == 0.0F)) continue;
    memory_.gaussian[dim] = std::clamp(scale * memory_.gaussian[dim] + shift, 0.0F, 1.0F);
    const float sd = scale * std::exp(memory_.gaussian[dims + dim]);
    memory_.gaussian[dims + dim] = std::min(std::log(std::max(sd, kSmallestSd)), kLargestLogSd);
  }
  archive.field(updates_to_wait_, 0, static_cast<int>(kMaxCount));
  archive.field(threshold_reached_);
  running_.fields(archive);
  successes_.fields(archive);
  value_range_.fields(archive);
  if (archive.loading()) issued_since_move_ = 0;
  archive.section("lessons since the last move", 1, [&] {
    archive.depends_on("the low bound", space().low);
    archive.depends_on("the high bound", space().high);
    archive.field(issued_since_move_, 0, 2 * memory_.values.size() - 1);
    archive.array(memory_.points, -1000.0F, 1000.0F);
  });
}

// The lessons since the last move are left out: the next move is planned on new ones.
void SpdlCore::fields_of_format_1(Archive& archive) {
  for (float& value : memory_.gaussian)
    archive.expect(is_within(archive.field(value), -12.0F, kLargestLogSd));
  const int capacity = memory_.values.size();
  archive.skip_array(capacity, sizeof(std::uint64_t));
  archive.skip_array(memory_.points.size(), sizeof(float));
  archive.skip_array(capacity, sizeof(float));
  archive.skip_array(capacity, 1);
  archive.field(updates_to_wait_, 0, static_cast<int>(kMaxCount));
  archive.field(threshold_reached_);
}

}  // namespace rung
