#include "rung/teach/teacher.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr TeacherTraits kNoTraits{"", {}};
constexpr Status kNotInitialised{Code::not_initialised, "the teacher"};
constexpr int kMaxCapacity = 1 << 20;
constexpr int kMaxOpenLessons = 1 << 24;

const char* mismatch_subject(SpaceKind kind) {
  if (kind == SpaceKind::discrete) return "this teacher over discrete tasks";
  return kind == SpaceKind::box ? "this teacher over a box" : "this teacher over instances";
}

Status check_report(const Report& report, const Needs& needs) {
  RUNG_TRY(require(report.losses || !needs.losses, Code::missing, "report.losses"));
  RUNG_TRY(require(report.scores || !needs.scores, Code::missing, "report.scores"));
  RUNG_TRY(require(report.critic.start_value != nullptr || !needs.critic, Code::missing,
                   "report.critic"));
  if (report.losses) {
    const Losses& losses = *report.losses;
    RUNG_TRY(
        require(is_usable(losses.policy) && is_usable(losses.value) && is_usable(losses.entropy),
                Code::not_finite, "a loss"));
  }
  for (const LessonScore& score : report.scores.value_or(Span<const LessonScore>())) {
    RUNG_TRY(require(
        is_usable(score.mean_absolute_advantage) && is_usable(score.mean_positive_advantage),
        Code::not_finite, "a lesson's advantage"));
  }
  return require(!report.trajectories || all_usable(*report.trajectories), Code::not_finite,
                 "a trajectory's encoding");
}

}  // namespace

Status TeacherSize::check() const {
  RUNG_TRY(SpaceShape::check());
  RUNG_TRY(require(capacity >= 0 && capacity <= kMaxCapacity, Code::out_of_range, "capacity"));
  return require(open_lessons >= 1 && open_lessons <= kMaxOpenLessons, Code::out_of_range,
                 "open_lessons");
}

Teacher::Teacher() : traits_(&kNoTraits) {}

Status Teacher::check_base(const TeacherTraits& traits, const TeacherConfig& config,
                           const TaskSpace& space, const TeacherSize& size) {
  RUNG_TRY(space.check());
  RUNG_TRY(size.check());
  RUNG_TRY(require(size.kind == space.kind && size.tasks == space.tasks && size.dims == space.dims,
                   Code::wrong_size, "the task space"));
  RUNG_TRY(require(traits.spaces.has(space.kind), Code::unsupported, mismatch_subject(space.kind)));
  if (config.target) return require(space.contains(*config.target), Code::out_of_range, "target");
  return require(!traits.needs.target, Code::missing, "target");
}

void Teacher::start_base(const TeacherTraits& traits, const TeacherConfig& config,
                         const TaskSpace& space, const BaseBuffers& buffers) {
  traits_ = &traits;
  base_ = buffers;
  space_ = space.with_own_bounds(base_.low, base_.high);
  base_.limit_low.copy_from(base_.low);
  base_.limit_high.copy_from(base_.high);
  rng_ = Rng(config.seed, Stream::teacher);
  issued_ = 0;
  allowed_count_ = space.tasks;
  target_index_ = 0;
  has_target_ = false;
  if (config.target) store_target(*config.target);
  initialised_ = true;
}

Lesson Teacher::next() {
  if (!initialised_) return {};
  Lesson lesson = issue();
  clip(lesson.task);
  lesson.serial = ++issued_;
  set_open(lesson.serial, true);
  on_issue(lesson);
  return lesson;
}

Status Teacher::record(const Lesson& lesson, const Episode& episode) {
  RUNG_TRY(check_open(lesson));
  RUNG_TRY(require(is_usable(episode.total_return), Code::not_finite, "the episode's return"));
  RUNG_TRY(require(episode.steps >= 0, Code::out_of_range, "the episode's number of steps"));
  set_open(lesson.serial, false);
  on_record(lesson, episode);
  return {};
}

Status Teacher::abandon(const Lesson& lesson) {
  RUNG_TRY(check_open(lesson));
  set_open(lesson.serial, false);
  on_abandon(lesson);
  return {};
}

Status Teacher::update(const Report& report) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(check_report(report, needs()));
  RUNG_TRY(require(report.trajectories || wanted_trajectories() == 0, Code::missing,
                   "report.trajectories"));
  return on_update(report);
}

bool Teacher::work(int slices) { return initialised_ && on_work(slices); }

Status Teacher::probabilities(Span<float> out) const {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(require(space_.finite(), Code::unsupported, "a list of probabilities over a box"));
  RUNG_TRY(require(out.size() == space_.tasks, Code::wrong_size, "the list of probabilities"));
  weigh(out);
  normalise(out);
  return {};
}

Task Teacher::preview(Rng& rng) const {
  if (!initialised_) return {};
  Task task = draw(rng).task;
  clip(task);
  return task;
}

Status Teacher::allow(int task, bool permitted) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(require(space_.finite(), Code::unsupported, "ruling out one task of a box"));
  RUNG_TRY(require(space_.contains(task), Code::out_of_range, "the task"));
  if (permitted == allowed(task)) return {};
  RUNG_TRY(require(permitted || allowed_count_ > 1, Code::unsupported, "ruling out every task"));
  base_.ruled_out[task] = permitted ? 0 : 1;
  allowed_count_ += permitted ? 1 : -1;
  on_operator_change();
  return {};
}

Status Teacher::confine(Span<const float> low, Span<const float> high) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(require(!space_.finite(), Code::unsupported, "confining a finite space"));
  RUNG_TRY(require(low.size() == space_.dims, Code::wrong_size, "a box's bound"));
  RUNG_TRY(TaskSpace::box(low, high).check());
  RUNG_TRY(require(space_.contains(Task::at(low)) && space_.contains(Task::at(high)),
                   Code::out_of_range, "a box's bound"));
  base_.limit_low.copy_from(low);
  base_.limit_high.copy_from(high);
  on_operator_change();
  return {};
}

Status Teacher::set_target(const Task& task) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(require(space_.contains(task), Code::out_of_range, "target"));
  store_target(task);
  on_operator_change();
  return {};
}

Task Teacher::target() const {
  return initialised_ && space_.finite() ? space_.task(target_index_) : Task::at(base_.target);
}

void Teacher::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  archive.label(name());
  archive.shape(static_cast<int>(space_.kind));
  rng_.fields(archive);
  archive.field(issued_);
  archive.array(base_.open);

  archive.shape(space_.tasks);
  int allowed_tasks = 0;
  for (std::uint8_t& flag : base_.ruled_out) {
    bool ruled_out = flag != 0;
    allowed_tasks += archive.field(ruled_out) ? 0 : 1;
    flag = ruled_out ? 1 : 0;
  }
  archive.expect(allowed_tasks > 0 || !space_.finite());
  if (archive.loading()) allowed_count_ = allowed_tasks;

  archive.shape(space_.dims);
  for (int dim = 0; dim < space_.dims && !space_.finite(); ++dim) {
    const float low = archive.field(base_.limit_low[dim]);
    const float high = archive.field(base_.limit_high[dim]);
    archive.expect(space_.low[dim] <= low && low <= high && high <= space_.high[dim]);
  }
  archive.expect(archive.field(has_target_) || !needs().target);
  archive.field(target_index_, 0, std::max(space_.tasks - 1, 0));
  archive.array(base_.target);
  own_fields(archive);
}

void Teacher::weigh(Span<float> weights) const { weights.fill(1.0F); }

Lesson Teacher::draw(Rng& rng) const {
  return space_.finite() ? lesson_at(rng.uniform()) : draw_uniform(rng);
}

Lesson Teacher::lesson_at(float point) const {
  weigh(base_.chances);
  normalise(base_.chances);
  const int task = index_at(base_.chances, point);
  return lesson_for(task, base_.chances[task]);
}

Lesson Teacher::lesson_for(int task, float probability) const {
  Lesson lesson;
  lesson.task = space_.task(task);
  lesson.probability = probability;
  return lesson;
}

Lesson Teacher::draw_uniform(Rng& rng) const {
  if (space_.finite()) {
    int task = rng.below(allowed_count_);
    if (allowed_count_ < space_.tasks) {
      // From a rank among the allowed tasks to an index.
      for (int passed = 0; passed <= task; ++passed) task += base_.ruled_out[passed];
    }
    return lesson_for(task, 1.0F / static_cast<float>(allowed_count_));
  }
  Lesson lesson;
  float volume = 1.0F;
  for (int dim = 0; dim < space_.dims; ++dim) {
    const float width = base_.limit_high[dim] - base_.limit_low[dim];
    lesson.task.context[dim] = rng.uniform(base_.limit_low[dim], base_.limit_high[dim]);
    if (width > 0.0F) volume *= width;
  }
  lesson.probability = is_usable(1.0F / volume) ? 1.0F / volume : 0.0F;
  return lesson;
}

void Teacher::normalise(Span<float> weights) const {
  float total = 0.0F;
  for (int task = 0; task < space_.tasks; ++task) {
    if (!allowed(task)) weights[task] = 0.0F;
    total += weights[task];
  }
  if (!is_within(total, 1e-30F, 1e38F)) {
    for (int task = 0; task < space_.tasks; ++task) weights[task] = allowed(task) ? 1.0F : 0.0F;
    total = static_cast<float>(allowed_count_);
  }
  for (float& weight : weights) weight /= total;
}

void Teacher::add_exploration(Span<float> weights, float share) const {
  normalise(weights);
  const float each = share / static_cast<float>(allowed_count_);
  for (float& weight : weights) weight = (1.0F - share) * weight + each;
}

void Teacher::favour_highest(Span<float> scores, float temperature, float exploration) const {
  float best = -1e38F;
  for (int task = 0; task < scores.size(); ++task) {
    if (allowed(task)) best = std::max(best, scores[task]);
  }
  for (float& score : scores) {
    const float greedy = score >= best ? 1.0F : 0.0F;
    score = temperature > 0.0F && score < best ? std::exp((score - best) / temperature) : greedy;
  }
  add_exploration(scores, exploration);
}

void Teacher::clip(Task& task) const {
  for (int dim = 0; dim < space_.dims && !space_.finite(); ++dim) {
    task.context[dim] = std::clamp(task.context[dim], base_.limit_low[dim], base_.limit_high[dim]);
  }
}

void Teacher::task_fields(Archive& archive, Task& task) const {
  if (space_.finite()) {
    archive.field(task.index, 0, space_.tasks - 1);
    if (archive.loading()) task = space_.task(task.index);
  } else {
    archive.array({task.context.data(), space_.dims});
  }
}

Status Teacher::check_open(const Lesson& lesson) const {
  if (!initialised_) return kNotInitialised;
  const char* subject = "the lesson's result";
  RUNG_TRY(require(lesson.serial >= 1 && lesson.serial <= issued_, Code::unknown, "the lesson"));
  RUNG_TRY(require(issued_ - lesson.serial < window(), Code::stale, subject));
  const auto place = static_cast<int>(lesson.serial & (window() - 1));
  RUNG_TRY(require((base_.open[place / 32] >> (place % 32) & 1U) != 0, Code::repeated, subject));
  RUNG_TRY(require(space_.contains(lesson.task), Code::out_of_range, "the lesson's task"));
  return require(is_finite(lesson.probability) && is_finite(lesson.note), Code::not_finite,
                 "the lesson's probability or note");
}

void Teacher::set_open(std::uint64_t serial, bool open) {
  const auto place = static_cast<int>(serial & (window() - 1));
  const std::uint32_t mask = 1U << (place % 32);
  std::uint32_t& flags = base_.open[place / 32];
  flags = open ? flags | mask : flags & ~mask;
}

void Teacher::store_target(const Task& task) {
  has_target_ = true;
  if (space_.finite()) {
    target_index_ = task.index;
  } else {
    base_.target.copy_from({task.context.data(), space_.dims});
  }
}

}  // namespace rung
