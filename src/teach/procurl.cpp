#include "rung/teach/procurl.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"

namespace rung {
namespace {

// Of a sample of the aim. A critic is seldom exactly 0, but a regression of failures is, and then
// every task would score 0.
constexpr float kLeastPotential = 0.01F;
// The share of the pool that is drawn from the aim, which a uniform draw could miss.
constexpr float kAimShare = 1.0F / 32.0F;

}  // namespace

void ProcurlCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  next_scored_ = credit_ = 0;
  forget_meaning();
}

void ProcurlCore::on_start() {
  for (int i = 0; i < pool_size(); ++i)
    place(memory_.pool, i, pool_is_space() ? Task(i) : draw_uniform(rng()).task, 1.0F);
}

// With more or fewer tasks the results still hold, and a new pool is scored from them.
void ProcurlCore::on_load() {
  bool fits = memory_.pool.points.size() == pool_size();
  for (int i = 0; i < pool_size() && pool_is_space(); ++i)
    fits = fits && memory_.pool.tasks[i] == i;
  next_scored_ %= pool_size();
  if (fits) return;
  memory_.pool.points.clear();
  on_start();
  if (memory_.results.size() == 0) return;
  sample_aim();
  for (int i = 0; i < pool_size(); ++i) score(i);
  weigh_scores();
}

void ProcurlCore::on_record(const Lesson& lesson, const Result& result) {
  TaskSamples& results = memory_.results;
  const bool changed = changes_meaning(result);
  if (changed) results.clear();
  if (!changed && !is_sampled(result, (results.capacity() + 3) / 4)) return;
  results.push(point_of(lesson.task), value_of(result));
  if (results.size() < std::min(config_.update_episodes, results.capacity())) return;

  sample_aim();
  const int size = memory_.pool.points.size();
  for (credit_ += size; credit_ >= config_.update_episodes; credit_ -= config_.update_episodes) {
    score(next_scored_);
    next_scored_ = (next_scored_ + 1) % size;
  }
  weigh_scores();
}

float ProcurlCore::learning_potential(const UnitPoint& point) const {
  const float value = success_of(
      regress({&memory_.results}, point, config_.bandwidth * diagonal(), memory_.scratch));
  return value * (1.0F - value);
}

void ProcurlCore::sample_aim() {
  if (has_target()) memory_.aim_samples.clear();
  const UnitPoint point = point_of(aim().draw(rng()));
  memory_.aim_samples.push(point, std::max(learning_potential(point), kLeastPotential));
}

void ProcurlCore::score(int index) {
  if (!pool_is_space()) {
    Task task = rng().chance(kAimShare) ? aim().draw(rng()) : draw_uniform(rng()).task;
    limits().clip(task);
    place(memory_.pool, index, task, 0.0F);
  }
  const UnitPoint point = memory_.pool.points.point(index);
  const float own = learning_potential(point);
  const Span<float> squares = memory_.scratch.first(memory_.aim_samples.size());
  memory_.aim_samples.squared_distances(point, squares);
  const auto likeness = (as_array(squares).sqrt() / -config_.reach).max(-60.0F).exp();
  memory_.scores[index] = own * (likeness * as_array(memory_.aim_samples.values())).maxCoeff();
}

void ProcurlCore::weigh_scores() {
  const Span<float> weights = memory_.pool.points.values();
  const Span<const float> scores = memory_.scores.first(weights.size());
  float highest = 0.0F;
  for (int i = 0; i < scores.size(); ++i) {
    if (!space().finite() || allowed(memory_.pool.tasks[i])) highest = std::max(highest, scores[i]);
  }
  const float factor = config_.relative ? config_.beta / std::max(highest, 1e-30F) : config_.beta;
  as_array(weights) = ((as_array(scores) - highest) * factor).max(-60.0F).min(0.0F).exp();
}

void ProcurlCore::own_fields(Archive& archive) {
  archive.field(next_scored_, 0, memory_.scores.size() - 1);
  archive.field(credit_, 0, 65535);
  pool_fields(archive, memory_.pool);
  archive.array(memory_.scores, 0.0F, 1.0F);
  memory_.results.fields(archive);
  memory_.aim_samples.fields(archive);
  spatial_fields(archive, {&memory_.pool.points, &memory_.results, &memory_.aim_samples});
}

}  // namespace rung
