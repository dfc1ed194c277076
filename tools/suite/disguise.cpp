#include "disguise.hpp"

#include <algorithm>
#include <cmath>

namespace rung::suite {
namespace {

constexpr int kTestTasks = 24;
constexpr int kMostDimensions = 16;

float mix(float from, float to, float share) { return from + share * (to - from); }

// Bends a dimension by a power. Its easiest value and its two ends stay where they are.
float bend(const Dimension& range, float value, float power) {
  const float reach = (value < range.easiest ? range.low : range.high) - range.easiest;
  if (power == 1.0F || reach == 0.0F) return value;
  return range.easiest + reach * std::pow(std::max((value - range.easiest) / reach, 0.0F), power);
}

Decoy any_decoy(Rng& rng) { return static_cast<Decoy>(1 + rng.below(3)); }

void append(std::vector<float>& rows, const Task& task, std::size_t dims) {
  rows.insert(rows.end(), task.context.begin(), task.context.begin() + static_cast<int>(dims));
}

}  // namespace

Disguise::Disguise(Blueprint plan, Rng& rng) : plan_(std::move(plan)) {
  const bool with_decoys = rng.chance(plan_.decoys.chance);
  if (plan_.dimensions.empty() || plan_.form == Form::ladder || plan_.form == Form::jumble) {
    draw_discrete_tasks(with_decoys, rng);
  } else {
    draw_axes(with_decoys, rng);
    if (plan_.goal == Goal::region) find_region();
    if (plan_.form == Form::instances) draw_instances(rng);
  }
  set_goal(rng);
  plan_.problem.budget.stop_when_solved = true;
}

void Disguise::draw_axes(bool with_decoys, Rng& rng) {
  const auto add = [&](int source, float aim) { axes_.push_back({source, rng.chance(0.5F), aim}); };
  for (int dim = 0; dim < static_cast<int>(plan_.dimensions.size()); ++dim) add(dim, 0.0F);
  if (with_decoys && axes_.size() < kMostDimensions) {
    decoy_ = any_decoy(rng);
    decoys_from_ = rng.uniform(0.5F, 0.8F);
    add(Axis::kDecoys, rng.uniform(0.0F, 0.9F * decoys_from_));
  }
  for (int idle = rng.below(plan_.most_idle_dimensions + 1);
       idle > 0 && axes_.size() < kMostDimensions; --idle) {
    add(Axis::kIdle, rng.uniform());
  }
  rng.shuffle(Span<Axis>(axes_));
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const float width = std::exp(rng.uniform(-2.0F, 4.0F));
    low_.push_back(width * rng.uniform(-1.0F, 1.0F));
    high_.push_back(low_.back() + width);
  }
  plan_.problem.space = TaskSpace::box(low_, high_);
}

void Disguise::draw_instances(Rng& rng) {
  std::vector<Task> drawn(plan_.count);
  for (Task& task : drawn) task = plan_.problem.space.random_task(rng);
  // A region needs some instances of its own.
  for (int index = 0; index < 4 && plan_.goal == Goal::region; ++index)
    drawn[rng.below(plan_.count)] = context_of(real_task_in(Goal::region, rng), &rng);
  if (plan_.goal == Goal::target)
    drawn[rng.below(plan_.count)] = context_of(real_target(), nullptr);
  for (const Task& task : drawn) {
    append(instances_, task, axes_.size());
    tasks_.push_back(reveal(task));
  }
  plan_.problem.space = TaskSpace::instances(instances_, static_cast<int>(axes_.size()));
}

void Disguise::draw_discrete_tasks(bool with_decoys, Rng& rng) {
  for (int index = 0; index < plan_.count; ++index) {
    Task task(index);
    const float level = static_cast<float>(index) / static_cast<float>(plan_.count - 1);
    const Task scattered = real_task_in(Goal::whole, rng);
    // A jumble strays from the ladder's line, but not at its two ends.
    const float stray = plan_.form == Form::jumble ? 2.0F * level * (1.0F - level) : 0.0F;
    for (std::size_t dim = 0; dim < plan_.dimensions.size(); ++dim) {
      const Dimension& range = plan_.dimensions[dim];
      task.context[dim] =
          mix(mix(range.easiest, range.target, level), scattered.context[dim], stray);
    }
    tasks_.push_back({task});
  }
  for (int decoys = with_decoys ? 1 + rng.below(plan_.count / 2 + 1) : 0; decoys > 0; --decoys)
    tasks_.push_back({{}, any_decoy(rng)});
  if (plan_.form != Form::ladder) {
    rng.shuffle(Span<Real>(tasks_));
  } else if (rng.chance(0.5F)) {
    std::reverse(tasks_.begin(), tasks_.end());
  }
  plan_.problem.space = TaskSpace::discrete(static_cast<int>(tasks_.size()));
}

void Disguise::find_region() {
  for (int axis = 0; axis < static_cast<int>(axes_.size()); ++axis) {
    const int source = axes_[axis].source;
    std::array<float, 2> ends{0.0F, source == Axis::kDecoys ? 0.99F * decoys_from_ : 1.0F};
    if (source >= 0) {
      ends = real_extent(Goal::region, source);
      for (float& end : ends) end = unit_of(source, end);
    }
    for (float& end : ends) end = shown_value(axis, end);
    region_[0].push_back(std::min(ends[0], ends[1]));
    region_[1].push_back(std::max(ends[0], ends[1]));
  }
}

void Disguise::set_goal(Rng& rng) {
  Problem& problem = plan_.problem;
  if (plan_.goal == Goal::target) {
    problem.target = show(real_target());
  } else if (has_contexts()) {
    for (int test = 0; test < kTestTasks; ++test)
      append(tests_, context_of(real_task_in(plan_.goal, rng), &rng), axes_.size());
    problem.test_contexts = tests_;
    problem.region = Region::between(region_[0], region_[1]);
  } else {
    // A region of discrete tasks is the hardest few.
    const float lowest = plan_.goal == Goal::region ? 1.0F - plan_.region_depth : 0.0F;
    for (int task = 0; task < static_cast<int>(tasks_.size()); ++task) {
      const auto level = static_cast<float>(tasks_[task].task.index + 1);
      if (tasks_[task].decoy == Decoy::none && level > lowest * static_cast<float>(plan_.count))
        measured_tasks_.push_back(task);
    }
    problem.test_tasks = measured_tasks_;
    if (plan_.goal == Goal::region) problem.region = Region::of(measured_tasks_);
  }
}

Task Disguise::real_target() const {
  Task task(plan_.target_index);
  for (std::size_t dim = 0; dim < plan_.dimensions.size(); ++dim)
    task.context[dim] = plan_.dimensions[dim].target;
  return task;
}

std::array<float, 2> Disguise::real_extent(Goal goal, int dim) const {
  const Dimension& range = plan_.dimensions[dim];
  if (goal == Goal::whole) return {range.low, range.high};
  const float width = goal == Goal::region ? plan_.region_depth * (range.high - range.low) : 0.0F;
  const float low = std::max(range.low, std::min(range.target - 0.5F * width, range.high - width));
  return {low, low + width};
}

Task Disguise::real_task_in(Goal goal, Rng& rng) const {
  Task task(goal == Goal::whole ? rng.below(plan_.count) : plan_.target_index);
  for (int dim = 0; dim < static_cast<int>(plan_.dimensions.size()); ++dim) {
    const auto [low, high] = real_extent(goal, dim);
    task.context[dim] = rng.uniform(low, high);
  }
  return task;
}

float Disguise::unit_of(int dim, float value) const {
  const Dimension& range = plan_.dimensions[dim];
  return (bend(range, value, plan_.steepness) - range.low) / (range.high - range.low);
}

float Disguise::shown_value(int axis, float unit) const {
  return std::clamp(mix(low_[axis], high_[axis], axes_[axis].flipped ? 1.0F - unit : unit),
                    low_[axis], high_[axis]);
}

// Added dimensions take the target's values, or with a generator any that make no decoy.
Task Disguise::context_of(const Task& real, Rng* rng_for_added) const {
  Task shown;
  for (int axis = 0; axis < static_cast<int>(axes_.size()); ++axis) {
    const int source = axes_[axis].source;
    float unit = axes_[axis].aim;
    if (source >= 0) {
      unit = unit_of(source, real.context[source]);
    } else if (rng_for_added != nullptr) {
      unit = rng_for_added->uniform(0.0F, source == Axis::kDecoys ? 0.99F * decoys_from_ : 1.0F);
    }
    shown.context[axis] = shown_value(axis, unit);
  }
  return shown;
}

Disguise::Real Disguise::reveal(const Task& shown) const {
  if (!has_contexts()) return tasks_[shown.index];
  Real real;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const float across = (shown.context[axis] - low_[axis]) / (high_[axis] - low_[axis]);
    const float unit = axes_[axis].flipped ? 1.0F - across : across;
    const int source = axes_[axis].source;
    if (source == Axis::kDecoys && unit > decoys_from_) real.decoy = decoy_;
    if (source < 0) continue;
    const Dimension& range = plan_.dimensions[source];
    real.task.context[source] =
        bend(range, mix(range.low, range.high, unit), 1.0F / plan_.steepness);
  }
  return real;
}

Task Disguise::show(const Task& real) const {
  if (tasks_.empty()) return context_of(real, nullptr);
  const auto distance = [&](const Real& offered) {
    if (offered.decoy != Decoy::none) return 1e30F;
    if (plan_.dimensions.empty()) return offered.task.index == real.index ? 0.0F : 1.0F;
    float sum = 0.0F;
    for (std::size_t dim = 0; dim < plan_.dimensions.size(); ++dim) {
      const Dimension& range = plan_.dimensions[dim];
      const float gap = (offered.task.context[dim] - real.context[dim]) / (range.high - range.low);
      sum += gap * gap;
    }
    return sum;
  };
  const auto nearest =
      std::min_element(tasks_.begin(), tasks_.end(),
                       [&](const Real& a, const Real& b) { return distance(a) < distance(b); });
  return plan_.problem.space.task(static_cast<int>(nearest - tasks_.begin()));
}

Task Disguise::on_route(float level, Rng& rng) const {
  if (plan_.route) return show(plan_.route(level, rng));
  Task task = real_task_in(plan_.goal, rng);
  task.index = static_cast<int>(std::lround(level * static_cast<float>(task.index)));
  for (std::size_t dim = 0; dim < plan_.dimensions.size(); ++dim)
    task.context[dim] = mix(plan_.dimensions[dim].easiest, task.context[dim], level);
  return show(task);
}

DrawnProblem draw_problem(Blueprint plan, Rng& rng) {
  const auto disguise = std::make_shared<const Disguise>(std::move(plan), rng);
  return {disguise->problem(), disguise->plan().simulator(disguise), disguise};
}

DrawnProblem draw_problem(const Family& family, std::uint64_t seed) {
  Rng rng(seed, Stream::user);
  return draw_problem(family.draw(rng), rng);
}

}  // namespace rung::suite
