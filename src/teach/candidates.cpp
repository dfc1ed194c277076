#include "rung/teach/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// For each episode. With hundreds of episodes in an update, fewer will do.
constexpr float kMostProposals = 2.0F;
constexpr float kFewestProposals = 0.25F;
// For each lesson, so that a batch of thousands does not all come from the same few candidates.
constexpr float kProposalsInCrowd = 0.125F;
// An episode whose grade beats the map's forecast by this much gets a child at once.
constexpr float kSurprise = 0.5F;
// A parent is the best of a few episodes that are drawn from the latest ones.
constexpr int kTournament = 6;
constexpr int kLatestEpisodes = 96;
// In a dimension that does not matter, a step may be this many times longer.
constexpr float kMostFreedom = 2.5F;
constexpr int kInstancesTried = 64;
// A chosen candidate is moved by this share of a step.
constexpr float kJitter = 0.3F;
constexpr float kProbeJitter = 0.03F;

// Reflects at the ends, where clipping would pile lessons up.
float fold(float value, const Interval& range) {
  const auto [low, high] = range;
  if (value < low) value = 2.0F * low - value;
  if (value > high) value = 2.0F * high - value;
  return value >= low ? value : 0.5F * (low + high);
}

float nearest_in(const Interval& range, float value) {
  return std::clamp(value, range[0], range[1]);
}

}  // namespace

void Candidates::follow_goals() {
  const TaskSpace& space = teacher_->space();
  for (int dim = 0; dim < dims(); ++dim) {
    for (int end = 0; end < 2; ++end)
      limits_[dim][end] = space.to_unit(dim, teacher_->limits().bounds(dim)[end]);
    for (int end = 0; end < 2; ++end)
      aim_[dim][end] =
          nearest_in(limits_[dim], space.to_unit(dim, teacher_->aim().bounds(dim)[end]));
  }
  if (made_for_ != goals_checksum()) size_ = oldest_ = 0;
  made_for_ = goals_checksum();
  for (int i = 0; i < size_ && space.finite(); ++i) {
    if (!teacher_->allowed(instances_[i])) weights_[i] = 0.0F;
  }
  sum_weights();
}

void Candidates::rule_out(int instance) {
  for (int i = 0; i < size_; ++i) {
    if (instances_[i] == instance) weights_[i] = 0.0F;
  }
  sum_weights();
}

void Candidates::learn(const Task& task, const Result& result, const Standards& standards,
                       Rng& rng) {
  const TaskSpace& space = teacher_->space();
  const float* context =
      space.finite() ? space.contexts.row(task.index, dims()).data() : task.context.data();
  Point storage;
  const Span<float> point = used(storage);
  for (int dim = 0; dim < dims(); ++dim) point[dim] = space.to_unit(dim, context[dim]);
  // A sample that spans all the lessons that run at once holds the slow ones as well as the quick.
  if (rng.chance(RecentEpisodes::kCapacity / standards.concurrency)) recent_.add(point, result);
  const float grade = standards.grade(result.success, result.total_return);
  bool surprising =
      grade - map_.learn(point, grade, standards.scorer.controls(), standards.clock) > kSurprise;

  if (surprising && rng.chance(standards.clock.pace))
    map_.summarise(aim_, standards.scorer.controls());

  const float pace = standards.clock.pace;
  due_ = std::max(due_ + std::max(kMostProposals * pace * pace, kFewestProposals),
                  surprising ? 1.0F : 0.0F);
  for (; due_ >= 1.0F; due_ -= 1.0F) {
    propose(point, surprising, standards, rng);
    surprising = false;
  }
}

void Candidates::tick(const Standards& standards, Rng& rng) {
  map_.tick(aim_, standards.scorer.controls(), standards.clock);
  Point storage;
  const Span<float> point = used(storage);
  for (int dim = 0; dim < dims(); ++dim) point[dim] = rng.uniform(aim_[dim][0], aim_[dim][1]);
  // A region is read at one point each tick, so its readings are averaged.
  const DifficultyMap::Reading reading = map_.read(point);
  aim_logit_ += (teacher_->has_target() ? 1.0F : 0.2F) * (reading.logit - aim_logit_);
  aim_progress_ += 0.3F * (reading.progress - aim_progress_);
}

void Candidates::top_up(const Standards& standards, Rng& rng) {
  Point storage;
  const bool crowded = standards.concurrency > RecentEpisodes::kCapacity;
  if (size_ < kCapacity || (crowded && rng.chance(kProposalsInCrowd)))
    propose(used(storage), false, standards, rng);
}

float Candidates::weight_of(int instance) const {
  float weight = 0.0F;
  for (int i = 0; i < size_; ++i) weight += instances_[i] == instance ? weights_[i] : 0.0F;
  return weight;
}

Task Candidates::choose(float point, const Controls& controls, Rng& rng) const {
  const int chosen = index_at(weights_.first(size_), point * total_weight_);
  if (teacher_->space().finite()) return teacher_->space().task(instances_[chosen]);
  Point moved;
  for (int dim = 0; dim < dims(); ++dim) {
    const float step = kJitter * controls.step * bell(rng);
    moved[dim] = fold(points_[chosen * dims() + dim] + step, limits_[dim]);
  }
  return task_at(used(moved));
}

Task Candidates::search(const Controls& controls, Rng& rng) const {
  Point point;
  place_anywhere(used(point), controls, rng);
  return task_at(used(point));
}

Task Candidates::aim_in_box(const Controls& controls, Rng& rng) const {
  const TaskSpace& space = teacher_->space();
  Task task;
  for (int dim = 0; dim < dims(); ++dim) {
    const auto [lowest, highest] = teacher_->limits().bounds(dim);
    const auto [low, high] = teacher_->aim().bounds(dim);
    const float from = std::max(low, lowest);
    const float to = std::min(high, highest);
    task.context[dim] =
        from <= to
            ? rng.uniform(from, to)
            : space.from_unit(dim, fold(aim_[dim][0] + controls.step * bell(rng), limits_[dim]));
  }
  return task;
}

float Candidates::usual_score() const {
  if (total_weight_ <= 0.0F) return 0.0F;
  return std::inner_product(scores_.begin(), scores_.begin() + size_, weights_.begin(), 0.0F) /
         total_weight_;
}

Task Candidates::task_at(Span<const float> point) const {
  Task task;
  for (int dim = 0; dim < dims(); ++dim)
    task.context[dim] = teacher_->space().from_unit(dim, point[dim]);
  return task;
}

void Candidates::place_probe(Span<float> point, const Controls& controls, Rng& rng) const {
  for (int dim = 0; dim < dims(); ++dim) {
    const float knot = nearest_in(limits_[dim], map_.guess_easiest(dim, controls, rng));
    point[dim] = fold(knot + kProbeJitter * bell(rng), limits_[dim]);
  }
}

void Candidates::place_anywhere(Span<float> point, const Controls& controls, Rng& rng) const {
  if (rng.chance(controls.probe_share)) return place_probe(point, controls, rng);
  for (int dim = 0; dim < dims(); ++dim) {
    const auto [low, high] = limits_[dim];
    const float even = rng.uniform();
    point[dim] = low + (high - low) * even * even * (3.0F - 2.0F * even);
  }
}

void Candidates::place_parent(Span<float> point, const Standards& standards, Rng& rng) const {
  if (total_weight_ > 0.0F && rng.chance(standards.scorer.controls().candidate_parents)) {
    const int parent = index_at(weights_.first(size_), rng.uniform() * total_weight_);
    point.copy_from(points_.row(parent, dims()));
    return;
  }
  int best = 0;
  float best_grade = -1.0F;
  for (int round = 0; round < kTournament; ++round) {
    const int episode = recent_.size() - 1 - rng.below(std::min(recent_.size(), kLatestEpisodes));
    const float grade = recent_.grade(episode, standards);
    if (grade <= best_grade) continue;
    best = episode;
    best_grade = grade;
  }
  recent_.copy_point(best, point);
}

void Candidates::place(Span<float> point, bool has_parent, const Standards& standards,
                       Rng& rng) const {
  const Controls& controls = standards.scorer.controls();
  const float kind = has_parent ? 1.0F : rng.uniform();
  if (kind < controls.fresh_share) return place_anywhere(point, controls, rng);
  const bool on_line =
      (!has_parent && recent_.size() == 0) || kind < controls.fresh_share + controls.line_share;
  float pull = 0.0F;
  if (on_line) {
    point.copy_from(map_.easiest());
    if (rng.chance(controls.probe_share)) place_probe(point, controls, rng);
    const float even = rng.uniform();
    pull = even * controls.line_reach / (1.0F - even + even * controls.line_reach);
  } else {
    if (!has_parent) place_parent(point, standards, rng);
    const float retreat = rng.chance(controls.retreat_share) ? 0.5F * rng.uniform() : 0.0F;
    for (int dim = 0; dim < dims(); ++dim)
      point[dim] += retreat * (map_.easiest()[dim] - point[dim]);
    pull = retreat > 0.0F ? 0.0F : controls.pull + controls.pull_spread * bell(rng);
  }
  const float step = controls.step * std::exp(0.7F * bell(rng));
  for (int dim = 0; dim < dims(); ++dim) {
    const float freedom = std::min(
        1.0F / std::sqrt(map_.relevance()[dim] * static_cast<float>(dims())), kMostFreedom);
    // A child goes a different share of the way in each dimension, to try other routes.
    const float share = on_line ? pull : std::min(2.0F * rng.uniform() * pull * freedom, 1.0F);
    const float way = rng.uniform(aim_[dim][0], aim_[dim][1]) - point[dim];
    point[dim] = fold(point[dim] + share * way + step * freedom * bell(rng), limits_[dim]);
  }
}

int Candidates::snap(Span<float> point, Rng& rng) const {
  const TaskSpace& space = teacher_->space();
  Point scales;
  for (int dim = 0; dim < dims(); ++dim) {
    const float width = space.high[dim] - space.low[dim];
    scales[dim] = width > 0.0F ? std::sqrt(map_.relevance()[dim]) / width : 0.0F;
    point[dim] = space.from_unit(dim, point[dim]);
  }
  int nearest = -1;
  float least = kMaxMagnitude;
  for (int tried = 0; tried < std::min(space.tasks, kInstancesTried); ++tried) {
    const int instance = space.tasks <= kInstancesTried ? tried : rng.below(space.tasks);
    const Span<const float> context = space.contexts.row(instance, dims());
    float distance = 0.0F;
    for (int dim = 0; dim < dims(); ++dim) {
      const float gap = (context[dim] - point[dim]) * scales[dim];
      distance += gap * gap;
    }
    if (!(distance < least) || !teacher_->allowed(instance)) continue;
    nearest = instance;
    least = distance;
  }
  if (nearest < 0) nearest = teacher_->limits().tasks().draw(rng);
  for (int dim = 0; dim < dims(); ++dim)
    point[dim] = space.to_unit(dim, space.contexts.row(nearest, dims())[dim]);
  return nearest;
}

float Candidates::score(Span<const float> point, const Standards& standards) const {
  const DifficultyMap::Reading reading = map_.read(point);
  Features features{};
  standards.describe(recent_.near(point, map_.relevance(), standards.scorer.controls().sharpness),
                     logistic(reading.logit), features);
  features[Feature::progress] = 2.0F * reading.progress;
  features[Feature::effort] = 2.0F * reading.effort;

  // Products of the way from the aim to the point, and of the way from the aim to the easiest task.
  float relevant = 0.0F;
  float own = 0.0F;
  float shared = 0.0F;
  float line = 1e-6F;
  for (int dim = 0; dim < dims(); ++dim) {
    const float goal = nearest_in(aim_[dim], point[dim]);
    const float to_point = point[dim] - goal;
    const float to_easiest = map_.easiest()[dim] - goal;
    relevant += map_.relevance()[dim] * to_point * to_point;
    own += to_point * to_point;
    shared += to_point * to_easiest;
    line += to_easiest * to_easiest;
  }
  const float along = std::clamp(shared / line, 0.0F, 1.3F);
  const float off_line = std::max(own - 2.0F * along * shared + along * along * line, 0.0F);
  features[Feature::distance] = 4.0F * std::sqrt(relevant);
  features[Feature::detour] = 6.0F * std::sqrt(off_line / static_cast<float>(dims()));
  return standards.scorer.score(features);
}

void Candidates::propose(Span<float> point, bool has_parent, const Standards& standards, Rng& rng) {
  place(point, has_parent, standards, rng);
  const int slot = size_ < kCapacity ? size_ : oldest_;
  if (teacher_->space().finite()) instances_[slot] = snap(point, rng);
  points_.row(slot, dims()).copy_from(point);
  scores_[slot] = score(point, standards);
  weights_[slot] = std::exp(scores_[slot]);
  if (size_ == kCapacity) oldest_ = (oldest_ + 1) % kCapacity;
  size_ = std::min(size_ + 1, kCapacity);
  sum_weights();
}

void Candidates::sum_weights() {
  total_weight_ = std::accumulate(weights_.begin(), weights_.begin() + size_, 0.0F);
}

std::uint32_t Candidates::goals_checksum() const {
  std::uint32_t sum = 0;
  for (int dim = 0; dim < dims(); ++dim)
    sum = scramble(sum + checksum_of(aim_[dim])) + checksum_of(limits_[dim]);
  return sum;
}

void Candidates::fields(Archive& archive) {
  const TaskSpace& space = teacher_->space();
  // Episodes keep their meaning in another box. The map and the candidates are soon made again.
  archive.section("recent episodes", 1, [&] {
    recent_.fields(archive);
    for (int dim = 0; dim < dims(); ++dim) {
      const std::array<float, 2> change = teacher_->unit_fields(archive, dim);
      if (archive.loading()) recent_.rescale(dim, change);
    }
  });
  const auto depend_on_box = [&] {
    archive.depends_on("the box's low bound", space.low);
    archive.depends_on("the box's high bound", space.high);
  };
  archive.section("difficulty map", 1, [&] {
    depend_on_box();
    map_.fields(archive);
    archive.array({&aim_logit_, 1}, -kMaxMagnitude, kMaxMagnitude);
    archive.array({&aim_progress_, 1}, -1.0F, 1.0F);
  });
  archive.section("candidates", 1, [&] {
    depend_on_box();
    archive.field(size_, 0, kCapacity);
    archive.field(oldest_, 0, kCapacity - 1);
    archive.field(made_for_);
    archive.array({&due_, 1}, 0.0F, 1.0F);
    archive.array(points_, -1.0F, 2.0F);
    archive.array(scores_, -Scorer::kLargestScore, Scorer::kLargestScore);
    archive.array(weights_, 0.0F, 2.0F * std::exp(Scorer::kLargestScore));
    archive.array(instances_, 0, std::max(space.tasks - 1, 0));
  });
}

}  // namespace rung
