#include "rung/teach/currot.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

// These two are the authors': the regression's bandwidth in steps, and the sd of the search around
// a result with no success at all.
constexpr float kBandwidth = 0.3F;
constexpr float kWidestSearch = 0.25F;
// The chance that a move first draws its sample of the aim anew. Swaps must keep up with it.
constexpr float kRedraw = 0.1F;
constexpr int kSuccessesTried = 4;
constexpr int kLongestChain = 4;

int index_of_least(Span<const float> values) {
  return static_cast<int>(std::min_element(values.begin(), values.end()) - values.begin());
}

}  // namespace

Status CurrotCore::check(const Config& /*config*/, const TaskSpace& /*space*/,
                         const TeacherSize& size) const {
  return require(size.capacity >= 2, Code::out_of_range, "the number of particles (2 or more)");
}

void CurrotCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  next_particle_ = credit_ = 0;
  forget_meaning();
}

void CurrotCore::on_start() {
  for (int i = 0; i < memory_.kept.capacity(); ++i) {
    place(memory_.particles, i, draw_uniform(rng()).task, 1.0F);
    memory_.particle_goals.push(point_of(aim().draw(rng())));
    memory_.kept_goals.push(point_of(aim().draw(rng())));
  }
}

void CurrotCore::on_aim() {
  for (TaskSamples* goals : {&memory_.particle_goals, &memory_.kept_goals}) {
    for (int i = 0; i < goals->size(); ++i) goals->set(i, point_of(aim().draw(rng())));
  }
}

Lesson CurrotCore::draw(Rng& rng) const {
  return draw_from(memory_.particles, uniform_share(), rng);
}

void CurrotCore::weigh(Span<float> weights) const {
  weigh_pool(memory_.particles, uniform_share(), weights);
}

void CurrotCore::on_record(const Lesson& lesson, const Result& result) {
  if (changes_meaning(result)) {
    memory_.kept.clear();
    memory_.others.clear();
  }
  // Particles move at most once in a round of episodes, since no result can judge a move sooner.
  // Any success may still be kept.
  const float value = value_of(result);
  const bool sampled = is_sampled(result, config_.update_episodes);
  if (!sampled && !succeeded(value)) return;
  const UnitPoint point = point_of(lesson.task);
  if (!keep(point, value) && sampled) memory_.others.push(point, value);
  if (!sampled || memory_.kept.size() < enough_successes()) return;

  const int particles = memory_.particles.points.size();
  for (credit_ += particles; credit_ >= config_.update_episodes;
       credit_ -= config_.update_episodes) {
    move(next_particle_);
    next_particle_ = (next_particle_ + 1) % particles;
  }
}

float CurrotCore::predict(const UnitPoint& point) const {
  return success_of(regress({&memory_.kept, &memory_.others}, point, kBandwidth * longest_step(),
                            memory_.scratch));
}

int CurrotCore::enough_successes() const {
  return std::min(config_.update_episodes, memory_.kept.capacity() / 2);
}

bool CurrotCore::searching() const {
  const Span<const float> values = memory_.kept.values();
  return std::count_if(values.begin(), values.end(),
                       [&](float value) { return succeeded(value); }) < enough_successes();
}

float CurrotCore::median_kept() const {
  const Span<float> values = memory_.scratch.first(memory_.kept.size());
  values.copy_from(memory_.kept.values());
  float* const middle = values.begin() + (values.size() - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

bool CurrotCore::keep(const UnitPoint& point, float value) {
  TaskSamples& kept = memory_.kept;
  if (kept.size() < 2 * enough_successes()) {
    kept.push(point, value);
    return true;
  }
  if (!succeeded(value) && !(searching() && value > median_kept())) return false;
  if (const int worst = index_of_least(kept.values()); !succeeded(kept.values()[worst])) {
    kept.set(worst, point, value);
    return true;
  }
  if (kept.size() == kept.capacity()) return keep_if_nearer(point, value);
  kept.push(point, value);
  return true;
}

// It takes the place in which it shortens a pair the most. The success that it displaces then
// tries the same.
bool CurrotCore::keep_if_nearer(UnitPoint point, float value) {
  TaskSamples& kept = memory_.kept;
  const Span<float> changes = memory_.scratch.first(kept.size());
  for (int link = 0; link < kLongestChain; ++link) {
    memory_.kept_goals.squared_distances(point, changes);
    for (int dim = 0; dim < width(); ++dim) {
      for (int i = 0; i < changes.size(); ++i) {
        const float gap = kept.coordinates(dim)[i] - memory_.kept_goals.coordinates(dim)[i];
        changes[i] -= gap * gap;
      }
    }
    const int best = index_of_least(changes);
    if (changes[best] > -1e-6F) return link > 0;
    const UnitPoint displaced = kept.point(best);
    const float displaced_value = kept.values()[best];
    kept.set(best, point, value);
    point = displaced;
    value = displaced_value;
  }
  return true;
}

// Swaps this point's goal with the one that lowers the sum of squared distances the most.
void CurrotCore::improve_pairing(const TaskSamples& points, TaskSamples& goals, int index) {
  if (has_target() || index >= points.size()) return;
  if (rng().chance(kRedraw)) goals.set(index, point_of(aim().draw(rng())));
  const Span<float> changes = memory_.scratch.first(points.size());
  changes.fill(0.0F);
  for (int dim = 0; dim < width(); ++dim) {
    const Span<const float> from = points.coordinates(dim);
    const Span<const float> to = goals.coordinates(dim);
    for (int i = 0; i < changes.size(); ++i)
      changes[i] += (from[index] - from[i]) * (to[index] - to[i]);
  }
  const int other = index_of_least(changes);
  for (int dim = 0; dim < width(); ++dim)
    std::swap(goals.coordinates(dim)[index], goals.coordinates(dim)[other]);
}

void CurrotCore::move(int particle) {
  UnitPoint from = memory_.particles.points.point(particle);
  clip(from);
  bool feasible = predict(from) >= config_.threshold;
  if (!feasible) {
    from = searching() ? near_a_best_result() : at_a_success_near(from);
    feasible = predict(from) >= config_.threshold;
    memory_.particles.points.set(particle, from, 1.0F);
  }
  improve_pairing(memory_.particles.points, memory_.particle_goals, particle);
  improve_pairing(memory_.kept, memory_.kept_goals, particle);
  place(memory_.particles, particle,
        step_from(from, feasible, memory_.particle_goals.point(particle)), 1.0F);
}

// The candidate nearest the goal among those that keep the threshold, or else the one with the most
// success. From a feasible point, only the half of the ball that faces the goal is tried.
UnitPoint CurrotCore::step_from(const UnitPoint& from, bool feasible, const UnitPoint& goal) {
  const float remaining = distance(from, goal);
  const float radius = std::min(longest_step(), remaining);
  if (radius <= 0.0F) return from;
  UnitPoint best = from;
  float best_gap = kMaxMagnitude;
  float best_success = -1.0F;
  for (int candidate = 0; candidate <= config_.candidates; ++candidate) {
    // The first is the straight step, which no other can beat.
    UnitPoint to = goal;
    float reach = radius / remaining;
    if (candidate > 0) {
      float towards = 0.0F;
      for (int dim = 0; dim < width(); ++dim) {
        const float normal = rng().normal();
        towards += normal * (goal[dim] - from[dim]);
        to[dim] = from[dim] + normal;
      }
      const float share = std::exp(std::log(1.0F - rng().uniform()) / static_cast<float>(width()));
      reach = radius * share / std::max(distance(from, to), 1e-6F);
      if (feasible && towards < 0.0F) reach = -reach;
    }
    for (int dim = 0; dim < width(); ++dim) to[dim] = from[dim] + reach * (to[dim] - from[dim]);
    clip(to);

    const float gap = distance(to, goal);
    if (gap >= best_gap) continue;
    const float success = predict(to);
    if (success >= config_.threshold) {
      if (candidate == 0) return to;
      best = to;
      best_gap = gap;
      best_success = 1.0F;
    } else if (success > best_success && candidate > 0) {
      best = to;
      best_success = success;
    }
  }
  return best;
}

// One of the better half, by its lead over the median, with more noise the more it falls short.
UnitPoint CurrotCore::near_a_best_result() {
  const Span<const float> values = memory_.kept.values();
  const float median = median_kept();
  float total = 0.0F;
  int chosen = -1;
  for (int i = 0; i < values.size(); ++i) {
    const float lead = values[i] - median;
    if (lead <= 0.0F) continue;
    total += lead;
    if (rng().chance(lead / total)) chosen = i;
  }
  if (chosen < 0) return point_of(draw_uniform(rng()).task);
  const float shortfall = std::max(1.0F - success_of(values[chosen]) / config_.threshold, 0.0F);
  UnitPoint point = memory_.kept.point(chosen);
  for (int dim = 0; dim < width(); ++dim) point[dim] += kWidestSearch * shortfall * rng().normal();
  clip(point);
  return point;
}

// The nearest of a few kept successes, preferring those where the learner still succeeds.
UnitPoint CurrotCore::at_a_success_near(const UnitPoint& from) {
  UnitPoint best = from;
  float least = kMaxMagnitude;
  for (int i = 0; i < kSuccessesTried; ++i) {
    UnitPoint point = memory_.kept.point(rng().below(memory_.kept.size()));
    clip(point);
    const float cost =
        distance(from, point) + (predict(point) >= config_.threshold ? 0.0F : diagonal());
    if (cost >= least) continue;
    best = point;
    least = cost;
  }
  return best;
}

void CurrotCore::own_fields(Archive& archive) {
  const int particles = memory_.kept.capacity();
  archive.field(next_particle_, 0, particles - 1);
  archive.field(credit_, 0, 65535);
  archive.expect(pool_fields(archive, memory_.particles) == particles);
  archive.expect(memory_.particle_goals.fields(archive) == particles);
  archive.expect(memory_.kept_goals.fields(archive) == particles);
  memory_.kept.fields(archive);
  memory_.others.fields(archive);
  spatial_fields(archive, {&memory_.particles.points, &memory_.particle_goals, &memory_.kept,
                           &memory_.kept_goals, &memory_.others});
}

}  // namespace rung
