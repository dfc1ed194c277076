#include "rung/teach/mmacl.hpp"

#include <numeric>

namespace rung {

Status MmAclCore::check(const Config& config, const TaskSpace& space,
                        const TeacherSize& size) const {
  return Model::check_use(config.model, Method::mmacl, space, size.capacity);
}

void MmAclCore::start(const Config& config, const Buffers& buffers) {
  layout_ = OutcomeModel(config.model->shape);
  weights_ = config.model->weights;
  memory_ = buffers;
  memory_.state = buffers.state.first(layout_.memory.state_size());
  exploration_ = config.exploration;
  seed_ = config.seed;
  episodes_in_tick_ = 0;
  spread_ = config.spread;
  points_ = EvenPoints(rng().bits());
}

Lesson MmAclCore::draw(Rng& rng) const {
  return space().finite() ? lesson_at(rng.uniform(), rng) : draw_in_box(rng.uniform(), rng);
}

Lesson MmAclCore::issue() {
  const float point = spread_ ? points_.next() : rng().uniform();
  return space().finite() ? lesson_at(point, rng()) : draw_in_box(point, rng());
}

// The functions marked noinline hold a task, which would otherwise stay on the stack under the
// model.
[[gnu::noinline]] Lesson MmAclCore::draw_in_box(float point, Rng& rng) const {
  const int group = index_at(memory_.chances, point);
  Lesson lesson;
  if (group == TaskGroups::kCells) lesson.task = target();
  for (int dim = 0; dim < space().dims && group != TaskGroups::kCells; ++dim) {
    const auto [low, high] = side(group, dim);
    lesson.task.context[dim] = rng.uniform(low, high);
  }
  return lesson;
}

void MmAclCore::on_record(const Lesson& lesson, const Result& result) {
  const int group = space().finite() ? memory_.group[lesson.task.index] : group_in_box(lesson.task);
  memory_.outcomes[group] += result.success;
  memory_.outcomes[layout_.groups + group] += 1.0F - result.success;
  if (++episodes_in_tick_ == layout_.shape.period) tick();
}

// In a large group the other tasks' weights change little, and can wait for the next tick.
void MmAclCore::on_allow(int task) {
  float& size = memory_.sizes[memory_.group[task]];
  size += allowed(task) ? 1.0F : -1.0F;
  if (size <= 1.0F) mix();
}

void MmAclCore::regroup() {
  measure_groups();
  mix();
}

[[gnu::noinline]] int MmAclCore::group_in_box(const Task& task) const {
  const Task goal = target();
  return TaskGroups(space(), has_target() ? &goal : nullptr).group_of(task);
}

std::array<float, 2> MmAclCore::side(int cell, int dim) const {
  const auto [low, high] = TaskGroups(space(), nullptr).cell_extent(cell, dim);
  return {std::max(space().from_unit(dim, low), limits().bounds(dim)[0]),
          std::min(space().from_unit(dim, high), limits().bounds(dim)[1])};
}

// Everything that follows from the target and the operator's limits.
[[gnu::noinline]] void MmAclCore::measure_groups() {
  const Task goal = target();
  const TaskGroups cells(space(), has_target() ? &goal : nullptr);
  memory_.rule.copy_from(layout_.rules.in(weights_).column(cells.rule()));
  perturb_rule(memory_.rule, exploration_, seed_);
  memory_.sizes.fill(0.0F);
  for (int task = 0; task < space().tasks; ++task) {
    memory_.group[task] = static_cast<std::uint8_t>(cells.group_of(task));
    if (allowed(task)) memory_.sizes[memory_.group[task]] += 1.0F;
  }
  if (space().finite()) return;
  memory_.sizes.fill(1.0F);
  for (int dim = 0; dim < space().dims; ++dim) {
    for (int cell = 0; cell < TaskGroups::kCells; ++cell) {
      const auto [low, high] = side(cell, dim);
      // A cell that only touches the limits would put all its lessons on their edge.
      const auto [lowest, highest] = limits().bounds(dim);
      if (low > high || (low == high && lowest < highest)) memory_.sizes[cell] = 0.0F;
    }
    if (!has_target() ||
        !is_within(goal.context[dim], limits().bounds(dim)[0], limits().bounds(dim)[1])) {
      memory_.sizes[TaskGroups::kCells] = 0.0F;
    }
  }
}

void MmAclCore::tick() {
  for (float& count : memory_.outcomes) count /= static_cast<float>(layout_.shape.period);
  layout_.update_rates(memory_.outcomes, memory_.rates);
  const ConstMatrix predicted =
      layout_.advance(weights_, {memory_.outcomes.data(), memory_.outcomes.size(), 1},
                      {memory_.state.data(), memory_.state.size(), 1}, memory_.scratch);
  memory_.predictions.copy_from(predicted.flat().first(layout_.groups));
  memory_.outcomes.fill(0.0F);
  episodes_in_tick_ = 0;
  mix();
}

void MmAclCore::mix() {
  const Span<float> chances = memory_.chances;
  layout_.weigh(memory_.rule, memory_.rates, memory_.predictions, chances);
  for (int group = 0; group < chances.size(); ++group) {
    // The floor leaves a choice when the operator rules out all that the rule wants.
    chances[group] = memory_.sizes[group] > 0.0F ? std::max(1e-20F, chances[group]) : 0.0F;
  }
  const float total = std::accumulate(chances.begin(), chances.end(), 0.0F);
  for (float& chance : chances) chance /= total;
  weights().set_all([&](int task) {
    const int group = memory_.group[task];
    return chances[group] / std::max(memory_.sizes[group], 1.0F);
  });
}

void MmAclCore::own_fields(Archive& archive) {
  Model{layout_.shape, weights_}.identify(archive);
  archive.field(seed_);
  points_.fields(archive);
  archive.field(episodes_in_tick_, 0, layout_.shape.period - 1);
  archive.array(memory_.state);
  archive.array(memory_.outcomes);
  archive.array(memory_.rates);
  archive.array(memory_.predictions);
}

}  // namespace rung
