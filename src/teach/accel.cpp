#include "rung/teach/accel.hpp"

#include <cmath>

namespace rung {
namespace {

constexpr int kRandomTask = -1;
// With return alone, the easy level is the best of this many.
constexpr int kLevelsToCompare = 32;

}  // namespace

Status AccelCore::check(const Config& config, const TaskSpace& space,
                        const TeacherSize& size) const {
  RUNG_TRY(check_capacity(size));
  if (config.start.empty()) return {};
  RUNG_TRY(
      require(config.start.size() == (space.finite() ? 1 : space.dims), Code::wrong_size, "start"));
  const float index = config.start[0];
  return require(space.finite() ? index == std::floor(index) &&
                                      is_within(index, 0.0F, static_cast<float>(space.tasks - 1))
                                : space.contains(Task::at(config.start)),
                 Code::out_of_range, "start");
}

void AccelCore::start(const Config& config, const Buffers& buffers) {
  start_replaying(config, buffers);
  mutation_ = config.mutation;
  mutants_ = buffers.mutants;
  mutants_.fill(kRandomTask);
  mutation_sd_ = config.mutation_sd;
  mutation_probability_ = config.mutation_probability;
  next_mutant_ = tried_ = 0;
  best_level_ = {};
  best_return_ = 0.0F;
  has_start_ = false;
  if (config.start.empty()) return;
  begin_at(space().finite() ? Task(static_cast<int>(config.start[0])) : Task::at(config.start));
}

void AccelCore::on_record(const Lesson& lesson, const Result& result) {
  if (has_start_) return;
  if (!result.from_return) {
    if (result.success >= 0.5F) begin_at(lesson.task);
    return;
  }
  if (tried_ == 0 || result.total_return > best_return_) {
    best_level_ = lesson.task;
    best_return_ = result.total_return;
  }
  tried_ = std::min(tried_ + 1, kLevelsToCompare);
  if (tried_ == kLevelsToCompare && judge().returns().scale(best_return_) > 0.0F)
    begin_at(best_level_);
}

void AccelCore::begin_at(const Task& level) {
  if (!limits().permit(level)) return;
  has_start_ = true;
  start_from(level);
  renew_mutants(mutants_.size());
}

// About as many mutants are renewed as have been used.
Status AccelCore::on_update(const Report& report) {
  RUNG_TRY(ReplayingTeacher::on_update(report));
  if (replaying()) renew_mutants(std::min(report.scores->size() / 2 + 1, mutants_.size()));
  return {};
}

void AccelCore::renew_mutants(int count) {
  for (int made = 0; made < count; ++made) {
    const Task parent = buffer().levels().get(space(), draw_slot(rng()));
    mutants_[next_mutant_] = mutated(parent, rng()).index;
    next_mutant_ = (next_mutant_ + 1) % mutants_.size();
  }
}

bool AccelCore::replaying() const {
  return has_start_ ? buffer().size() > 0 : ReplayingTeacher::replaying();
}

int AccelCore::new_task(Rng& rng) const {
  const int mutant =
      rng.chance(mutation_probability_) ? mutants_[rng.below(mutants_.size())] : kRandomTask;
  return limits().permit(mutant) ? mutant : ReplayingTeacher::new_task(rng);
}

float AccelCore::chance_as_new(int task) const {
  const float each = mutation_probability_ / static_cast<float>(mutants_.size());
  float as_mutant = 0.0F;
  float at_random = 1.0F - mutation_probability_;
  for (const int mutant : mutants_) {
    if (mutant == task) as_mutant += each;
    if (mutant == kRandomTask || mutant >= space().tasks || !allowed(mutant)) at_random += each;
  }
  return as_mutant + at_random * ReplayingTeacher::chance_as_new(task);
}

int AccelCore::choose_parent(Rng& rng) const {
  return replaying() && rng.chance(mutation_probability_) ? draw_slot(rng) : LevelBuffer::kNoSlot;
}

Task AccelCore::mutated(const Task& parent, Rng& rng) const {
  Task level = parent;
  if (mutation_.apply != nullptr) {
    mutation_.apply(mutation_.context, level, rng);
  } else {
    step_at_random(level, rng);
  }
  return limits().permit(level) ? level : draw_uniform(rng).task;
}

void AccelCore::own_fields(Archive& archive) {
  ReplayingTeacher::own_fields(archive);
  if (archive.migrating()) {
    // Format 1 had no easy start, and a buffer that it has filled must not be emptied for one.
    if (archive.loading()) has_start_ = buffer().size() > 0;
    return;
  }
  archive.field(has_start_);
  archive.table(mutants_, kRandomTask, kMaxTasks - 1);
  archive.field(next_mutant_, 0, Buffers::kMostMutants - 1);
  if (archive.loading() && next_mutant_ >= mutants_.size()) next_mutant_ = 0;
  archive.section("search for an easy level", 1, [&] {
    archive.field(tried_, 0, kLevelsToCompare);
    task_fields(archive, best_level_);
    archive.field(best_return_);
  });
}

void AccelCore::step_at_random(Task& level, Rng& rng) const {
  if (space().kind == SpaceKind::discrete) {
    const float step = mutation_sd_ * static_cast<float>(space().tasks) * rng.normal();
    level.index += static_cast<int>(step + std::copysign(1.0F, step));
    return;
  }
  for (int dim = 0; dim < space().dims; ++dim) {
    level.context[dim] += mutation_sd_ * (space().high[dim] - space().low[dim]) * rng.normal();
  }
  limits().clip(level);
  if (!space().finite()) return;
  level.index = space().nearest_instance(
      level, [&](int task) { return task != level.index && allowed(task); });
}

}  // namespace rung
