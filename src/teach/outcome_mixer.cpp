#include "rung/teach/outcome_mixer.hpp"

namespace rung {
namespace {

// An exploring teacher is part of meta-training, which starts from rules that are not tuned.
Status check_rule(const Model& model, const TaskSpace& space, const Task* target, bool exploring) {
  // Rung 0.1 promised that its models teach a target with no tuned rule by learnability.
  if (exploring || (target != nullptr && model.frame().constants.empty())) return {};
  const TaskSpace scaled = model.scale_of(space);
  const int wanted = TaskGroups(scaled, target).rule();
  return require(OutcomeModel::of(model).rule_to_follow(model.weights, wanted) >= 0, Code::missing,
                 target != nullptr ? "a rule for this target in the model"
                                   : "a target, which this model was made for,");
}

}  // namespace

Status OutcomeMixer::check(const Model& model, const TaskSpace& space, const Task* target,
                           float exploration) {
  std::array<float, kMaxTaskDims> low{};
  std::array<float, kMaxTaskDims> high{};
  return check_rule(model,
                    space.with_own_bounds({low.data(), space.dims}, {high.data(), space.dims}),
                    target, exploration > 0.0F);
}

Status OutcomeMixer::check_aim(const Task* target) const {
  return check_rule(model(), teacher_->space(), target, exploration_ > 0.0F);
}

void OutcomeMixer::start(const Teacher& teacher, const SumTree& weights, const Model& model,
                         const Options& options, const Buffers& buffers) {
  teacher_ = &teacher;
  task_weights_ = &weights;
  layout_ = OutcomeModel::of(model);
  model_checksum_ = model.checksum();
  weights_ = model.weights;
  memory_ = buffers;
  exploration_ = options.exploration;
  seed_ = options.seed;
  reads_returns_ = options.reads_returns;
}

void OutcomeMixer::begin(Rng& /*rng*/) {
  measure_groups();
  tick();
}

Lesson OutcomeMixer::draw(float point, Rng& rng) const {
  if (!teacher_->space().finite()) return draw_in_box(point, rng);
  const int task = task_weights_->find(point, rng);
  return {teacher_->space().task(task), 0, (*task_weights_)[task] / task_weights_->total()};
}

void OutcomeMixer::weigh(Span<float> weights) const {
  for (int task = 0; task < weights.size(); ++task) weights[task] = (*task_weights_)[task];
}

// The functions marked noinline hold a task, which would otherwise stay on the stack under the
// model.
[[gnu::noinline]] Lesson OutcomeMixer::draw_in_box(float point, Rng& rng) const {
  const int group = index_at(memory_.chances, point);
  Lesson lesson;
  if (group == TaskGroups::kCells) lesson.task = teacher_->target();
  for (int dim = 0; dim < teacher_->space().dims && group != TaskGroups::kCells; ++dim) {
    const auto [low, high] = side(group, dim);
    lesson.task.context[dim] = rng.uniform(low, high);
  }
  return lesson;
}

void OutcomeMixer::on_record(const Lesson& lesson, const Result& result, Rng& /*rng*/) {
  const int group =
      teacher_->space().finite() ? memory_.group[lesson.task.index] : group_in_box(lesson.task);
  // The model was fitted to reported successes, so a scaled return is not one unless the user asks.
  const float success = result.from_return && !reads_returns_ ? 0.0F : result.success;
  memory_.outcomes[layout_.outcome(group, true)] += success;
  memory_.outcomes[layout_.outcome(group, false)] += 1.0F - success;
  // A tick spans all the lessons that run at once, so that it holds the slow ones too.
  const int usual = layout_.shape.tick_episodes;
  const float at_once = std::min(teacher_->concurrency(), 0.25F * kLongestModelTick);
  if (++episodes_in_tick_ <
      (at_once > static_cast<float>(usual) ? static_cast<int>(2.0F * at_once) : usual))
    return;
  // So many episodes tell the rates at once. Counted as one tick, they would take dozens of rounds.
  for (int each = 0; each < layout_.groups && episodes_in_tick_ > usual; ++each) {
    const float solved = memory_.outcomes[layout_.outcome(each, true)];
    const float tried = solved + memory_.outcomes[layout_.outcome(each, false)];
    memory_.rates[each] +=
        (solved - tried * memory_.rates[each]) / (tried + 1.0F / layout_.rate_step);
  }
  for (float& count : memory_.outcomes)
    count *= static_cast<float>(usual) / static_cast<float>(episodes_in_tick_);
  tick();
}

// In a large group the other tasks' weights change little, and can wait for the next tick.
void OutcomeMixer::on_allow(int task) {
  float& size = memory_.sizes[memory_.group[task]];
  size += teacher_->allowed(task) ? 1.0F : -1.0F;
  if (size <= 1.0F) mix();
}

void OutcomeMixer::on_goals() {
  measure_groups();
  mix();
}

[[gnu::noinline]] int OutcomeMixer::group_in_box(const Task& task) const {
  const Task goal = teacher_->target();
  return TaskGroups(scaled_space(), target_is_a_group_ ? &goal : nullptr).group_of(task);
}

TaskSpace OutcomeMixer::scaled_space() const { return model().scale_of(teacher_->space()); }

std::array<float, 2> OutcomeMixer::side(int cell, int dim) const {
  const TaskSpace scaled = scaled_space();
  const auto [low, high] = TaskGroups(scaled, nullptr).cell_extent(cell, dim);
  // The outer cells take in whatever lies beyond the model's bounds.
  const auto [lowest, highest] = teacher_->limits().bounds(dim);
  return {low > 0.0F ? std::max(scaled.from_unit(dim, low), lowest) : lowest,
          high < 1.0F ? std::min(scaled.from_unit(dim, high), highest) : highest};
}

// Everything that follows from the target and the operator's limits.
[[gnu::noinline]] void OutcomeMixer::measure_groups() {
  const Task goal = teacher_->target();
  const TaskSpace scaled = scaled_space();
  const int wanted = TaskGroups(scaled, teacher_->has_target() ? &goal : nullptr).rule();
  const int tuned = exploration_ > 0.0F ? wanted : layout_.rule_to_follow(weights_, wanted);
  rule_ = tuned >= 0 ? tuned : wanted;
  target_is_a_group_ = teacher_->has_target() && rule_ == wanted;
  const TaskGroups cells(scaled, target_is_a_group_ ? &goal : nullptr);
  memory_.sizes.fill(0.0F);
  for (int task = 0; task < teacher_->space().tasks; ++task) {
    memory_.group[task] = static_cast<std::uint8_t>(cells.group_of(task));
    if (teacher_->allowed(task)) memory_.sizes[memory_.group[task]] += 1.0F;
  }
  if (teacher_->space().finite()) return;
  memory_.sizes.fill(1.0F);
  for (int dim = 0; dim < teacher_->space().dims; ++dim) {
    for (int cell = 0; cell < TaskGroups::kCells; ++cell) {
      const auto [low, high] = side(cell, dim);
      // A cell that only touches the limits would put all its lessons on their edge.
      const auto [lowest, highest] = teacher_->limits().bounds(dim);
      if (low > high || (low == high && lowest < highest)) memory_.sizes[cell] = 0.0F;
    }
    if (!target_is_a_group_ || !is_within(goal.context[dim], teacher_->limits().bounds(dim)[0],
                                          teacher_->limits().bounds(dim)[1])) {
      memory_.sizes[TaskGroups::kCells] = 0.0F;
    }
  }
}

void OutcomeMixer::tick() {
  const auto column = [](Span<float> values) { return Matrix{values.data(), values.size(), 1}; };
  const ConstMatrix predicted = layout_.tick(
      weights_, {column(memory_.outcomes), column(memory_.rates), column(memory_.state)},
      memory_.scratch);
  memory_.predictions.copy_from(predicted.flat().first(layout_.groups));
  episodes_in_tick_ = 0;
  mix();
}

void OutcomeMixer::mix() {
  const Span<float> chances = memory_.chances;
  const Span<float> rule = memory_.scratch.first(layout_.rules.rows);
  rule.copy_from(layout_.rule(rule_).in(weights_).flat());
  add_noise(rule, exploration_, seed_);
  layout_.mix(rule, memory_.rates, memory_.predictions, memory_.sizes, chances);
  task_weights_->set_all([&](int task) {
    const int group = memory_.group[task];
    return chances[group] / std::max(memory_.sizes[group], 1.0F);
  });
}

void OutcomeMixer::fields(Archive& archive, EvenPoints& points) {
  model().identify(archive, model_checksum_);
  archive.field(seed_);
  points.fields(archive);
  archive.field(episodes_in_tick_, 0, kLongestModelTick);
  archive.array(memory_.state);
  archive.array(memory_.outcomes);
  archive.array(memory_.rates);
  archive.array(memory_.predictions);
}

}  // namespace rung
