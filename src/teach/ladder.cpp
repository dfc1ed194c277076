#include "rung/teach/ladder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rung {
namespace {

constexpr int kMostKinds = 1024;
constexpr int kMostOnARung = 1 << 15;  // So that the sum over all rungs fits an int.

}  // namespace

Status LadderCore::check(const Config& config, const TaskSpace& space,
                         const TeacherSize& size) const {
  RUNG_TRY(require(size.capacity <= kMostKinds, Code::out_of_range,
                   "the number of kinds (at most 1,024)"));
  RUNG_TRY(require(config.demote <= config.promote, Code::out_of_range, "demote, above promote,"));
  if (config.grid) {
    RUNG_TRY(require(config.easy.empty(), Code::unsupported, "an easy task in a grid"));
    RUNG_TRY(require(space.finite() && space.tasks % config.levels == 0, Code::wrong_size,
                     "a grid whose tasks are not whole kinds of that many levels"));
    return require(space.tasks / config.levels <= size.capacity, Code::too_small,
                   "the ladder's capacity for that many kinds");
  }
  return check_easy(config.easy, space);
}

void LadderCore::start(const Config& config, const Buffers& buffers) {
  config_ = config;
  memory_ = buffers;
  kinds_ = config.grid ? space().tasks / config.levels : buffers.tops.capacity();
  memory_.waiting = buffers.waiting.first(rungs());
  memory_.tasks = buffers.tasks.first(space().finite() ? rungs() : 0);
  next_kind_ = 0;
  forget_meaning();
}

void LadderCore::on_start() {
  on_aim();
  for (int kind = 0; kind < kinds_; ++kind) add_climber();
  if (give_easy(memory_.easy, config_.easy)) lay_all_rungs();
}

void LadderCore::on_aim() {
  memory_.tops.clear();
  for (int kind = 0; kind < kinds_; ++kind) {
    memory_.tops.push(point_of(aim().draw(rng())));
    lay_rungs(kind);
  }
}

void LadderCore::on_load() {
  for (int count = waiting(); count < kinds_; ++count) add_climber();
  if (give_easy(memory_.easy, config_.easy)) lay_all_rungs();
}

int LadderCore::waiting() const {
  return std::accumulate(memory_.waiting.begin(), memory_.waiting.end(), 0);
}

UnitPoint LadderCore::point_on(int rung, float part) const {
  const float level = static_cast<float>(rung % config_.levels) + part;
  const float share = std::min(level / static_cast<float>(config_.levels - 1), 1.0F);
  const int kind = rung / config_.levels;
  UnitPoint point = memory_.easy.found.point(kind % memory_.easy.found.size());
  const UnitPoint top = memory_.tops.point(kind);
  for (int dim = 0; dim < width(); ++dim) point[dim] += share * (top[dim] - point[dim]);
  return point;
}

Task LadderCore::task_near(int rung, Rng* rng) const {
  const float part = rng != nullptr ? rng->uniform() : 0.0F;
  const bool at_top = rung % config_.levels == config_.levels - 1;
  if (at_top && has_target() && limits().permit(target())) return target();
  const UnitPoint point = point_on(rung, part);
  return rng != nullptr ? lesson_task_at(point, *rng) : task_at(point);
}

int LadderCore::task_on(int rung) const {
  if (config_.grid) return allowed_task_near(rung);
  return allowed(memory_.tasks[rung]) ? memory_.tasks[rung] : task_near(rung, nullptr).index;
}

// Finding the nearest instance is slow, so it is done only when a kind's line changes.
void LadderCore::lay_rungs(int kind) {
  if (!space().finite() || !memory_.easy.done()) return;
  for (int rung = kind * config_.levels; rung < (kind + 1) * config_.levels; ++rung)
    memory_.tasks[rung] = task_near(rung, nullptr).index;
}

void LadderCore::lay_all_rungs() {
  for (int kind = 0; kind < kinds_; ++kind) lay_rungs(kind);
}

Lesson LadderCore::draw(Rng& rng) const {
  if (trying()) return draw_uniform(rng);
  const int climbers = waiting();
  Lesson lesson;
  lesson.origin = 0;
  for (int left = rng.below(climbers); (left -= memory_.waiting[lesson.origin]) >= 0;)
    ++lesson.origin;
  lesson.task =
      space().finite() ? space().task(task_on(lesson.origin)) : task_near(lesson.origin, &rng);
  for (int rung = 0; rung < rungs() && space().finite(); ++rung) {
    if (memory_.waiting[rung] > 0 && task_on(rung) == lesson.task.index)
      lesson.probability +=
          static_cast<float>(memory_.waiting[rung]) / static_cast<float>(climbers);
  }
  return lesson;
}

Lesson LadderCore::issue() {
  const Lesson lesson = draw(rng());
  if (!is_rung(lesson.origin)) return lesson;
  --memory_.waiting[lesson.origin];
  if (waiting() < kinds_) add_climber();
  return lesson;
}

void LadderCore::weigh(Span<float> weights) const {
  weights.fill(0.0F);
  for (int rung = 0; rung < rungs() && !trying(); ++rung) {
    if (memory_.waiting[rung] > 0)
      weights[task_on(rung)] += static_cast<float>(memory_.waiting[rung]);
  }
}

void LadderCore::wait_on(int rung) {
  memory_.waiting[rung] = std::min(memory_.waiting[rung] + 1, kMostOnARung);
}

void LadderCore::add_climber() {
  const float first_levels = config_.first_levels * static_cast<float>(config_.levels);
  const int level = rng().below(std::max(static_cast<int>(std::floor(first_levels + 0.5F)), 1));
  wait_on(next_kind_ * config_.levels + level);
  next_kind_ = (next_kind_ + 1) % kinds_;
}

void LadderCore::on_record(const Lesson& lesson, const Result& result) {
  if (is_rung(lesson.origin)) climb(lesson.origin, result.success);
  if (seeks_easy() && seek_easy(memory_.easy, lesson, result, !is_rung(lesson.origin)))
    lay_all_rungs();
}

void LadderCore::on_abandon(const Lesson& lesson, std::uint64_t /*number*/) {
  if (is_rung(lesson.origin)) wait_on(lesson.origin);
}

void LadderCore::climb(int rung, float success) {
  const int kind = rung / config_.levels;
  int level = rung % config_.levels;
  if (success >= config_.promote) ++level;
  if (success < config_.demote) level = std::max(level - 1, 0);
  if (level == config_.levels) {
    level = rng().below(config_.levels);
    if (!has_target()) {
      memory_.tops.set(kind, point_of(aim().draw(rng())));
      lay_rungs(kind);
    }
  }
  wait_on(kind * config_.levels + level);
}

void LadderCore::own_fields(Archive& archive) {
  archive.depends_on("levels", config_.levels);
  archive.depends_on("grid", config_.grid);
  archive.field(next_kind_, 0, kinds_ - 1);
  archive.array(memory_.waiting, 0, kMostOnARung);
  task_list_fields(archive, memory_.tasks);
  archive.expect(memory_.tops.fields(archive) == kinds_);
  memory_.easy.found.fields(archive);
  memory_.easy.trials.fields(archive);
  spatial_fields(archive, {&memory_.tops, &memory_.easy.found, &memory_.easy.trials});
}

}  // namespace rung
