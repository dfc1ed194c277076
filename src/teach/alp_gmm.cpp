#include "rung/teach/alp_gmm.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"
#include "rung/math/softmax.hpp"

namespace rung {

Status AlpGmmCore::check(const Config& config, const TaskSpace& /*space*/,
                         const TeacherSize& size) const {
  RUNG_TRY(require(size.capacity >= 1, Code::out_of_range, "capacity"));
  return require(config.fewest_components <= config.most_components, Code::out_of_range,
                 "fewest_components");
}

void AlpGmmCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  history_size_ = history_next_ = window_size_ = 0;
  lowest_return_ = highest_return_ = 0.0F;
  set_exploration(config.exploration);
}

Lesson AlpGmmCore::draw(Rng& rng) const {
  if (space().finite()) return Teacher::draw(rng);
  Lesson lesson;
  if (rng.chance(config_.exploration) || !draw_from_mixture(rng, lesson.task))
    lesson.task = draw_uniform(rng).task;
  return lesson;
}

// A point outside the box is clipped, as in the original. One that the operator's limits exclude
// is drawn again, or a component beyond them would put all its lessons on their edge.
bool AlpGmmCore::draw_from_mixture(Rng& rng, Task& task) const {
  constexpr int kAttempts = 8;
  Shares shares{};
  if (!component_shares(shares)) return false;
  const Span<float> point(task.context.data(), space().dims);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    mixture().draw(rng.categorical({shares.data(), mixture().components()}), rng, point);
    for (int dim = 0; dim < point.size(); ++dim) {
      point[dim] =
          std::clamp(space().from_unit(dim, point[dim]), space().low[dim], space().high[dim]);
    }
    if (limits().permit(task)) return true;
  }
  return false;
}

void AlpGmmCore::on_record(const Lesson& lesson, const Result& result) {
  // A fit's points should span every environment's episode twice.
  const float kept = static_cast<float>(config_.refit_episodes) / (2.0F * concurrency());
  if (kept < 1.0F && !rng().chance(kept)) return;
  const int dims = space().dims;
  const Task unit = to_unit(lesson.task);
  const float value = result.total_return;
  const bool first = history_size_ == 0;
  lowest_return_ = first ? value : std::min(lowest_return_, value);
  highest_return_ = first ? value : std::max(highest_return_, value);
  window()(window_size_, dims) =
      first ? 0.0F : std::abs(value - history()(nearest_in_history(unit), dims));
  history()(history_next_, dims) = value;
  for (int dim = 0; dim < dims; ++dim)
    window()(window_size_, dim) = history()(history_next_, dim) = unit.context[dim];
  history_next_ = (history_next_ + 1) % history().rows;
  history_size_ = std::min(history_size_ + 1, history().rows);

  if (++window_size_ == config_.refit_episodes) {
    window_size_ = 0;
    if (!memory_.search.running()) begin_refit();
  }
  on_work(config_.slices_per_episode);
}

bool AlpGmmCore::on_work(int slices) {
  MixtureSearch& search = memory_.search;
  if (!search.running()) return false;
  for (; slices > 0 && search.running(); --slices) search.advance(rng());
  if (search.running()) return true;
  memory_.mixture.copy_from(search.best());
  weigh_instances();
  return false;
}

Task AlpGmmCore::to_unit(const Task& task) const {
  Task unit = space().finite() ? space().task(task.index) : task;
  for (int dim = 0; dim < space().dims; ++dim)
    unit.context[dim] = space().to_unit(dim, unit.context[dim]);
  return unit;
}

// Of equally near ones the newest, so that a repeated task is compared with its last episode.
int AlpGmmCore::nearest_in_history(const Task& unit) const {
  constexpr int kBlock = 64;
  int nearest = 0;
  float least = kMaxMagnitude;
  for (const auto [first, last] :
       {std::array{history_next_, history_size_}, std::array{0, history_next_}}) {
    for (int row = first; row < last; row += kBlock) {
      Eigen::Array<float, Eigen::Dynamic, 1, 0, kBlock> distances(std::min(kBlock, last - row));
      const auto count = static_cast<int>(distances.size());
      distances.setZero();
      for (int dim = 0; dim < space().dims; ++dim) {
        distances +=
            (as_array(history().column(dim).slice(row, count)) - unit.context[dim]).square();
      }
      if (distances.minCoeff() > least) continue;
      for (int i = 0; i < count; ++i) {
        if (distances[i] > least) continue;
        least = distances[i];
        nearest = row + i;
      }
    }
  }
  return nearest;
}

void AlpGmmCore::begin_refit() {
  const Matrix points = memory_.search.begin(config_.refit_episodes, config_.fewest_components,
                                             config_.most_components);
  points.flat().copy_from(window().flat());
  const float range = highest_return_ - lowest_return_;
  for (float& progress : points.column(space().dims))
    progress = range > 0.0F ? progress / range : 0.0F;
}

bool AlpGmmCore::component_shares(Shares& shares) const {
  float total = 0.0F;
  for (int component = 0; component < mixture().components(); ++component) {
    total += shares[component] = std::max(0.0F, mixture().mean(component)[space().dims]);
  }
  if (total < 1e-20F) return false;
  for (float& share : shares) share /= total;
  return true;
}

// Each component's share is spread over the instances by its density at them.
void AlpGmmCore::weigh_instances() {
  const Span<float> sums = weights().leaves();
  const Span<float> densities = memory_.densities;
  sums.fill(0.0F);
  Shares shares{};
  const int components = space().finite() && component_shares(shares) ? mixture().components() : 0;
  for (int component = 0; component < components; ++component) {
    for (int task = 0; task < space().tasks; ++task) {
      Task unit = to_unit(task);
      densities[task] =
          -0.5F * mixture().distance_squared(component, {unit.context.data(), space().dims});
    }
    softmax(densities);
    as_array(sums) += shares[component] * as_array(densities);
  }
  weights().rebuild();
}

void AlpGmmCore::own_fields(Archive& archive) {
  if (archive.migrating()) return fields_of_format_1(archive);
  archive.section("history", 1, [&] { history_fields(archive); });
  archive.section("mixture", 1, [&] {
    archive.depends_on("the low bound", space().low);
    archive.depends_on("the high bound", space().high);
    memory_.mixture.fields(archive);
    archive.section("refit", 1, [&] {
      archive.depends_on("refit_episodes", config_.refit_episodes);
      archive.array(memory_.window);
      archive.field(window_size_, 0, config_.refit_episodes - 1);
      memory_.search.fields(archive, Config::kMostComponents);
    });
  });
}

// Past tasks are scaled to the box, so another box scales them anew.
void AlpGmmCore::history_fields(Archive& archive) {
  archive.array(memory_.history);
  const int size = archive.field(history_size_, 0, history().rows);
  archive.field(history_next_, 0, std::min(size, history().rows - 1));
  archive.field(lowest_return_);
  archive.field(highest_return_);
  for (int dim = 0; dim < space().dims; ++dim) {
    const auto [scale, shift] = unit_fields(archive, dim);
    if (!archive.loading()) continue;
    for (float& unit : history().column(dim).first(size)) unit = scale * unit + shift;
  }
}

void AlpGmmCore::fields_of_format_1(Archive& archive) {
  archive.shape(config_.refit_episodes);
  archive.array(memory_.history);
  archive.array(memory_.window);
  archive.skip_array(space().tasks, sizeof(float));  // The weights follow from the mixture.
  memory_.mixture.fields(archive);
  memory_.search.fields(archive, Config::kMostComponents);
  const int size = archive.field(history_size_, 0, history().rows);
  archive.field(history_next_, 0, std::min(size, history().rows - 1));
  archive.field(window_size_, 0, config_.refit_episodes - 1);
  archive.field(lowest_return_);
  archive.field(highest_return_);
}

}  // namespace rung
