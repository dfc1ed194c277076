#include "rung/teach/spatial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rung/math/softmax.hpp"

namespace rung {
namespace {

float last_of(int tasks) { return static_cast<float>(std::max(tasks - 1, 1)); }

void put(TaskSamples& samples, int index, const UnitPoint& point, float value) {
  if (index < samples.size()) return samples.set(index, point, value);
  samples.push(point, value);
}

}  // namespace

float SpatialTeacher::diagonal() const { return std::sqrt(static_cast<float>(width())); }

float SpatialTeacher::distance(const UnitPoint& from, const UnitPoint& to) const {
  float squares = 0.0F;
  for (int dim = 0; dim < width(); ++dim) squares += (from[dim] - to[dim]) * (from[dim] - to[dim]);
  return std::sqrt(squares);
}

UnitPoint SpatialTeacher::point_of(const Task& task) const {
  const TaskSpace& tasks = space();
  UnitPoint point{};
  if (tasks.dims == 0) point[0] = static_cast<float>(task.index) / last_of(tasks.tasks);
  for (int dim = 0; dim < tasks.dims; ++dim) {
    const float value =
        tasks.finite() ? tasks.contexts.row(task.index, tasks.dims)[dim] : task.context[dim];
    point[dim] = std::clamp(tasks.to_unit(dim, value), 0.0F, 1.0F);
  }
  return point;
}

Task SpatialTeacher::task_at(const UnitPoint& point) const {
  const TaskSpace& tasks = space();
  if (tasks.dims == 0) {
    const int nearest = static_cast<int>(std::floor(point[0] * last_of(tasks.tasks) + 0.5F));
    return allowed_task_near(std::clamp(nearest, 0, tasks.tasks - 1));
  }
  Task task;
  for (int dim = 0; dim < tasks.dims; ++dim) task.context[dim] = tasks.from_unit(dim, point[dim]);
  if (tasks.finite())
    return tasks.task(tasks.nearest_instance(task, [&](int index) { return allowed(index); }));
  limits().clip(task);
  return task;
}

Task SpatialTeacher::lesson_task_at(UnitPoint point, Rng& rng) const {
  constexpr float kLeastScatter = 0.05F;  // Of the allowed width.
  for (int dim = 0; dim < space().dims; ++dim) {
    const auto [lowest, highest] = limits().bounds(dim);
    const float low = space().to_unit(dim, lowest);
    const float high = space().to_unit(dim, highest);
    const auto scatter = [&](float overshoot) {
      return rng.uniform() * std::clamp(overshoot, kLeastScatter * (high - low), high - low);
    };
    if (lowest > space().low[dim] && point[dim] <= low) {
      point[dim] = low + scatter(low - point[dim]);
    } else if (highest < space().high[dim] && point[dim] >= high) {
      point[dim] = high - scatter(point[dim] - high);
    }
  }
  return task_at(point);
}

int SpatialTeacher::allowed_task_near(int task) const {
  if (allowed(task)) return task;
  const TaskSet& members = limits().tasks();
  const int rank = members.rank_of(task);
  const int below = members.at(std::max(rank - 1, 0));
  const int above = members.at(std::min(rank, members.size() - 1));
  return std::abs(task - below) <= std::abs(above - task) ? below : above;
}

void SpatialTeacher::clip(UnitPoint& point) const {
  for (int dim = 0; dim < space().dims; ++dim) {
    const auto [low, high] = limits().bounds(dim);
    point[dim] = std::clamp(point[dim], space().to_unit(dim, low), space().to_unit(dim, high));
  }
  for (int dim = 0; dim < width(); ++dim) point[dim] = std::clamp(point[dim], 0.0F, 1.0F);
}

float SpatialTeacher::success_of(float value) const {
  return from_return_ ? judge().returns().scale(value) : std::clamp(value, 0.0F, 1.0F);
}

bool SpatialTeacher::changes_meaning(const Result& result) {
  const bool changed = from_return_ != result.from_return;
  from_return_ = result.from_return;
  return changed;
}

bool SpatialTeacher::is_sampled(const Result& result, int per_round) const {
  // Scrambled, since a fixed stride could pick the same few environments in every round.
  const float point =
      static_cast<float>(scramble(static_cast<std::uint32_t>(result.number)) >> 8U) * 0x1p-24F;
  return point * concurrency() < static_cast<float>(per_round);
}

Status SpatialTeacher::check_easy(const Numbers& easy, const TaskSpace& space) {
  if (easy.empty()) return {};
  RUNG_TRY(require(easy.size() == point_width(space), Code::wrong_size, "easy"));
  if (space.dims > 0)
    return require(space.finite() || space.contains(Task::at(easy)), Code::out_of_range, "easy");
  return require(
      easy[0] == std::floor(easy[0]) && is_within(easy[0], 0, static_cast<float>(space.tasks - 1)),
      Code::out_of_range, "easy");
}

bool SpatialTeacher::give_easy(EasySearch& search, const Numbers& easy) const {
  if (easy.empty()) return false;
  UnitPoint point = space().dims == 0 ? point_of(static_cast<int>(easy[0])) : UnitPoint();
  for (int dim = 0; dim < space().dims; ++dim)
    point[dim] = std::clamp(space().to_unit(dim, easy[dim]), 0.0F, 1.0F);
  if (search.found.size() == 1 && search.found.point(0) == point) return false;
  search.found.clear();
  search.found.push(point);
  return true;
}

bool SpatialTeacher::seek_easy(EasySearch& search, const Lesson& lesson, const Result& result,
                               bool is_trial) {
  TaskSamples& trials = search.trials;
  // The first reported success shows that returns were the wrong guide: those trials all failed.
  const bool changed = changes_meaning(result);
  if (changed) trials.values().fill(0.0F);
  if (changed && search.done()) {
    trials.clear();
    search.found.clear();
  }
  if (search.done() || !(changed || (is_trial && is_sampled(result, trials.capacity() / 2))))
    return false;
  trials.push(point_of(lesson.task), value_of(result));
  const auto [least, most] = std::minmax_element(trials.values().begin(), trials.values().end());
  if (trials.size() < trials.capacity() || *most == *least) return false;
  pick_easiest(search);
  return true;
}

// First the centre of the trials with the best results around them, or without contexts the best
// one. Then draws among those trials.
void SpatialTeacher::pick_easiest(EasySearch& search) {
  constexpr float kBandwidth = 0.08F;  // As a share of the diagonal.
  constexpr float kSharpness = 10.0F;
  const TaskSamples& trials = search.trials;
  const Span<float> shares = search.scratch.row(1, trials.size());
  for (int i = 0; i < trials.size(); ++i)
    shares[i] = regress({&trials}, trials.point(i), kBandwidth * diagonal(), search.scratch);
  const auto [least, most] = std::minmax_element(shares.begin(), shares.end());
  UnitPoint centre = trials.point(static_cast<int>(most - shares.begin()));
  const float highest = *most;
  const float range = std::max(highest - *least, 1e-30F);
  for (float& share : shares) share = kSharpness * ((share - highest) / range);
  softmax(shares);
  for (int dim = 0; dim < space().dims; ++dim)
    centre[dim] =
        std::inner_product(shares.begin(), shares.end(), trials.coordinates(dim).begin(), 0.0F);
  clip(centre);
  search.found.push(centre);
  while (search.found.size() < search.found.capacity())
    search.found.push(trials.point(rng().categorical(shares)));
}

void SpatialTeacher::place(TaskPool& pool, int index, const UnitPoint& point, float weight) const {
  put(pool.points, index, point, weight);
  if (space().finite()) pool.tasks[index] = task_at(point).index;
}

void SpatialTeacher::place(TaskPool& pool, int index, const Task& task, float weight) const {
  put(pool.points, index, point_of(task), weight);
  if (space().finite()) pool.tasks[index] = task.index;
}

float SpatialTeacher::allowed_weight(const TaskPool& pool, int index) const {
  return !space().finite() || allowed(pool.tasks[index]) ? pool.points.values()[index] : 0.0F;
}

float SpatialTeacher::allowed_total(const TaskPool& pool) const {
  float total = 0.0F;
  for (int index = 0; index < pool.points.size(); ++index) total += allowed_weight(pool, index);
  return total;
}

Lesson SpatialTeacher::draw_from(const TaskPool& pool, float uniform_share, Rng& rng) const {
  const float total = allowed_total(pool);
  if (total <= 0.0F) return draw_uniform(rng);
  Lesson lesson;
  if (rng.chance(uniform_share)) {
    lesson.task = draw_uniform(rng).task;
  } else {
    int chosen = 0;
    float left = rng.uniform() * total;
    for (int index = 0; index < pool.points.size() && left >= 0.0F; ++index) {
      const float weight = allowed_weight(pool, index);
      if (weight > 0.0F) chosen = index;
      left -= weight;
    }
    lesson.task = space().finite() ? space().task(pool.tasks[chosen])
                                   : lesson_task_at(pool.points.point(chosen), rng);
  }
  if (!space().finite()) return lesson;
  float own = 0.0F;
  for (int index = 0; index < pool.points.size(); ++index)
    own += pool.tasks[index] == lesson.task.index ? pool.points.values()[index] : 0.0F;
  lesson.probability =
      uniform_share / static_cast<float>(allowed_count()) + (1.0F - uniform_share) * own / total;
  return lesson;
}

void SpatialTeacher::weigh_pool(const TaskPool& pool, float uniform_share,
                                Span<float> weights) const {
  const float total = allowed_total(pool);
  weights.fill(uniform_share / static_cast<float>(allowed_count()));
  for (int index = 0; index < pool.points.size() && total > 0.0F; ++index)
    weights[pool.tasks[index]] += (1.0F - uniform_share) * allowed_weight(pool, index) / total;
}

int SpatialTeacher::pool_fields(Archive& archive, TaskPool& pool) const {
  const int size = pool.points.fields(archive);
  task_list_fields(archive, pool.tasks);
  if (!archive.loading()) return size;
  for (float& weight : pool.points.values()) weight = std::clamp(weight, 0.0F, 1.0F);
  return size;
}

void SpatialTeacher::task_list_fields(Archive& archive, Span<int> tasks) const {
  archive.array(tasks, 0, kMaxTasks - 1);
  if (!archive.loading()) return;
  for (int& task : tasks) task = std::min(task, space().tasks - 1);
}

void SpatialTeacher::spatial_fields(Archive& archive, std::initializer_list<TaskSamples*> all) {
  archive.field(from_return_);
  for (int dim = 0; dim < width(); ++dim) {
    int tasks = space().tasks;
    const auto [scale, offset] =
        space().dims > 0
            ? unit_fields(archive, dim)
            : Interval{last_of(archive.field(tasks, 1, kMaxTasks)) / last_of(space().tasks), 0.0F};
    if (!archive.loading()) continue;
    for (const TaskSamples* samples : all) {
      for (float& value : samples->coordinates(dim))
        value = std::clamp(value * scale + offset, 0.0F, 1.0F);
    }
  }
  std::uint32_t mark = aim_mark();
  archive.field(mark);
  if (archive.loading() && mark != aim_mark()) on_aim();
}

std::uint32_t SpatialTeacher::aim_mark() const {
  auto mark = static_cast<std::uint32_t>(aim().tasks().size());
  for (int rank = 0; rank < aim().tasks().size(); ++rank)
    mark = scramble(mark + 1 + aim().tasks().at(rank));
  for (int dim = 0; dim < space().dims; ++dim) {
    for (const float bound : aim().bounds(dim)) mark = scramble(mark + 1 + float_bits(bound));
  }
  return mark;
}

}  // namespace rung
