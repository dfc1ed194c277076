#include "rung/lab/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

constexpr double kNothing = std::numeric_limits<double>::quiet_NaN();

double ratio(double above, double below) { return below > 0.0 ? above / below : kNothing; }

std::string name_or(const std::vector<std::string>& names, int index, const std::string& made_up) {
  return index < static_cast<int>(names.size()) ? names[index] : made_up;
}

// A curve for each task if they are few, and otherwise for each quarter of the axis.
void add_shares(const TaskAxis& axis, const HeatMap& map, Curves& curves) {
  const int parts = axis.band_names.empty() ? 4 : axis.bands;
  const auto edge = [&](int part) {
    const double value = axis.low + (axis.high - axis.low) * part / parts;
    return axis.dim == TaskAxis::kByNumber ? host::fixed(std::ceil(value), 0)
           : axis.high - axis.low >= 0.1   ? host::fixed(value, 2)
                                           : host::shortest(static_cast<float>(value));
  };
  const auto episodes = [](auto first, auto last) {
    return std::accumulate(first, last, 0.0,
                           [](double sum, const Tally& tally) { return sum + tally.episodes; });
  };
  for (int part = 0; part < parts; ++part) {
    const std::string name =
        name_or(axis.band_names, part, axis.name + " " + edge(part) + " to " + edge(part + 1));
    Values& shares = curves["share of " + name];
    shares.clear();
    for (const std::vector<Tally>& bands : map) {
      const auto first = bands.begin() + axis.bands * part / parts;
      shares.push_back(
          ratio(episodes(first, first + axis.bands / parts), episodes(bands.begin(), bands.end())));
    }
  }
}

}  // namespace

int TaskAxis::band_of(const Task& task) const {
  const double value = dim == kByNumber ? task.index : static_cast<double>(task.context[dim]);
  const double band = high > low ? (value - low) * bands / (high - low) : bands / 2.0;
  return static_cast<int>(std::clamp(band, 0.0, bands - 1.0));
}

double TaskAxis::even_share(int band) const {
  if (dim != kByNumber) return 1.0 / bands;
  return (std::ceil(high * (band + 1) / bands) - std::ceil(high * band / bands)) / high;
}

std::vector<TaskAxis> task_axes(const TaskSpace& space, const std::optional<Task>& target,
                                const std::vector<std::string>& dimension_names,
                                const std::vector<std::string>& task_names) {
  if (space.dims == 0) {
    TaskAxis axis{"task", TaskAxis::kByNumber, std::min(space.tasks, TaskAxis::kMostBands), 0.0,
                  static_cast<double>(space.tasks)};
    for (int task = 0; task < space.tasks && axis.bands == space.tasks; ++task)
      axis.band_names.push_back(name_or(task_names, task, "task " + std::to_string(task)));
    if (target) axis.target = target->index + 0.5;
    return {axis};
  }
  std::vector<float> low(space.dims);
  std::vector<float> high(space.dims);
  space.with_own_bounds(low, high);
  std::vector<TaskAxis> axes(space.dims);
  for (int dim = 0; dim < space.dims; ++dim) {
    axes[dim] = {name_or(dimension_names, dim, "context_" + std::to_string(dim + 1)), dim,
                 TaskAxis::kMostBands, low[dim], high[dim]};
    if (target) axes[dim].target = std::clamp(target->context[dim], low[dim], high[dim]);
  }
  return axes;
}

Tally& Tally::operator+=(const Tally& other) {
  episodes += other.episodes;
  successes += other.successes;
  total_return += other.total_return;
  return *this;
}

Tracer::Tracer(const Timeline& timeline) : timeline_(timeline), episodes_(kTimePoints) {
  for (const TaskAxis& axis : timeline.axes)
    maps_.emplace_back(kTimePoints, std::vector<Tally>(axis.bands));
}

Status Tracer::add(const Event& event) {
  if (event.kind == EventKind::solved) solved_at_ = std::min(solved_at_, point_);
  if (event.kind != EventKind::episode) return {};
  const Tally episode{1.0, static_cast<double>(event.success), event.value};
  episodes_[point_] += episode;
  for (std::size_t axis = 0; axis < maps_.size(); ++axis)
    maps_[axis][point_][timeline_.axes[axis].band_of(event.task)] += episode;
  return {};
}

void Tracer::note(const std::string& curve, double value) {
  Sum& sum = noted_.try_emplace(curve, kTimePoints).first->second[point_];
  sum.total += value;
  sum.count += 1.0;
}

Curves Tracer::curves() const {
  Curves curves;
  for (int point = 0; point < kTimePoints; ++point) {
    const Tally& tally = episodes_[point];
    curves["solved"].push_back(point >= solved_at_ ? 1.0 : 0.0);
    curves["training return"].push_back(ratio(tally.total_return, tally.episodes));
    curves["training success"].push_back(ratio(tally.successes, tally.episodes));
    for (const auto& [name, sums] : noted_)
      curves[name].push_back(ratio(sums[point].total, sums[point].count));
  }
  for (std::size_t axis = 0; axis < maps_.size(); ++axis)
    add_shares(timeline_.axes[axis], maps_[axis], curves);
  return curves;
}

}  // namespace rung::lab
