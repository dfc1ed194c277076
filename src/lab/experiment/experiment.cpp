// From an environment and the changes to it, to the plan of each lifetime.
#include "rung/lab/experiment.hpp"

#include <algorithm>
#include <filesystem>

#include "names.hpp"
#include "rung/host/drivers.hpp"
#include "rung/host/instance_file.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/settings.hpp"
#include "rung/math/moments.hpp"

namespace rung::lab {
namespace {

// A teacher that heads for a Gaussian is given the one with the instances' mean and spread.
void aim_at_instances(Plan& plan, const TaskSpace& set) {
  const host::HeapMemory memory(bytes_for<RunningMoments>(set.dims));
  Arena arena(memory);
  RunningMoments moments(arena, set.dims);
  for (int index = 0; index < set.tasks; ++index) moments.add(set.contexts.row(index, set.dims));
  std::vector<float> spread;
  for (const float variance : moments.variance()) spread.push_back(std::sqrt(variance));
  plan.problem.target = Task::at(moments.mean());
  plan.problem.region = {};
  plan.teacher.settings.push_back({"target_sd", Numbers(spread)});
}

// The environment's settings, up to the first one that the user replaces.
std::vector<NamedValue> kept_settings(const Setup& setup, const Entrant& entrant) {
  const auto found = setup.teacher_settings.find(entrant.teacher);
  if (found == setup.teacher_settings.end()) return {};
  const std::vector<NamedValue>& own = found->second;
  return {own.begin(),
          std::find_first_of(own.begin(), own.end(), entrant.settings.begin(),
                             entrant.settings.end(), [](const NamedValue& a, const NamedValue& b) {
                               return std::string_view(a.name) == b.name;
                             })};
}

// Distances are scaled by the box that the instances were taken from.
Task nearest_instance(TaskSpace instances, const TaskSpace& around, const Task& point) {
  Task low;
  Task high;
  const TaskSpace bounds =
      around.with_own_bounds({low.context.data(), around.dims}, {high.context.data(), around.dims});
  instances.low = bounds.low;
  instances.high = bounds.high;
  return instances.task(instances.nearest_instance(point, [](int /*task*/) { return true; }));
}

}  // namespace

std::unique_ptr<host::Run> Plan::start(Recorder* recorder) const {
  if (made_teacher)
    return std::make_unique<host::Run>(simulator, problem, made_teacher, seed, recorder);
  return std::make_unique<host::Run>(simulator, problem, teacher, seed, recorder);
}

Experiment::Experiment(Environment environment, std::vector<Entrant> entrants, Changes changes)
    : environment_(std::move(environment)),
      entrants_(std::move(entrants)),
      changes_(std::move(changes)) {
  if (environment_.draw && (changes_.target || !changes_.instances.empty() ||
                            !changes_.test_instances.empty() || !changes_.preset.empty())) {
    throw UsageError(environment_.name +
                     " draws its tasks from the seed, so it takes no target, instances or preset");
  }
  host::check(environment_.problem.space.check(), environment_.name);
  std::set<std::string> labels;
  for (Entrant& entrant : entrants_) {
    if (entrant.label.empty()) entrant.label = entrant.teacher;
    if (!labels.insert(entrant.label).second)
      throw UsageError(host::quote(entrant.label) + " is listed twice");
  }
  choose_tasks();
  for (const Entrant& entrant : entrants_) check_spaces(entrant);
  choose_models();
}

Setup Experiment::changed_setup(std::uint64_t seed) const {
  Setup result = environment_.draw ? environment_.draw(seed) : Setup(environment_);
  Problem& problem = result.problem;
  if (!changes_.preset.empty()) problem = named("preset", changes_.preset, environment_.presets);
  for (const NamedValue& setting : changes_.learner) {
    host::check(Settings::of(problem.shape).has(setting.name)
                    ? set_setting(problem.shape, setting)
                    : set_setting(problem.learner, setting));
  }
  problem.shape.hidden = changes_.hidden.value_or(problem.shape.hidden);
  const bool stop = problem.budget.stop_when_solved || changes_.stop_when_solved;
  problem.budget = changes_.budget.value_or(problem.budget);
  problem.budget.stop_when_solved |= stop;
  problem.measure.solved_score = changes_.solved_score.value_or(problem.measure.solved_score);
  if (changes_.target) problem.aim_at(*changes_.target);
  return result;
}

void Experiment::choose_tasks() {
  const bool train = !changes_.instances.empty();
  const bool test = !changes_.test_instances.empty();
  if ((train || test) && environment_.problem.space.dims == 0)
    throw UsageError(environment_.name + " has no contexts, so it takes no instances");
  if (test && changes_.target)
    throw UsageError("give --target or --test-instances to measure on, not both");

  bool target_needed = false;
  for (const Entrant& entrant : entrants_)
    target_needed |= named_teacher(environment_, entrant.teacher).traits->needs.target;
  const bool has_sets = !environment_.sets.empty();
  const bool keeps_measure =
      changes_.target || (!train && (!has_sets || (target_needed && environment_.problem.target)));
  const bool on_instances = test || !keeps_measure;
  prefers_instances_ = train || on_instances;
  const std::string name = train || !has_sets ? changes_.instances : environment_.sets[0].name;
  if (!name.empty()) train_ = instances(name, false);
  if (on_instances) test_ = instances(test ? changes_.test_instances : name, true);
}

std::vector<float> Experiment::instances(const std::string& name, bool test) const {
  std::vector<std::string> known;
  for (const InstanceSet& set : environment_.sets) {
    if (set.name == name) return test && !set.test.empty() ? set.test : set.train;
    known.push_back(set.name);
  }
  if (!known.empty() && name.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(name)) {
    throw UsageError(host::quote(name) + " is neither a file nor one of the sets " +
                     host::join(known, ", "));
  }
  const TaskSpace& space = environment_.problem.space;
  std::vector<std::string> columns(space.dims);
  for (int dim = 0; dim < space.dims; ++dim) columns[dim] = environment_.dimension_name(dim);
  return host::read_instances(name, space, columns);
}

void Experiment::check_spaces(const Entrant& entrant) const {
  if (environment_.draw || entrant.adjust) return;
  const Spaces& spaces = named_teacher(environment_, entrant.teacher).traits->spaces;
  const SpaceKind kind = setup(0, spaces).problem.space.kind;
  if (spaces.has(kind)) return;
  throw UsageError(
      entrant.teacher + " does not work on " + environment_.name + ", whose tasks are " +
      (kind == SpaceKind::discrete    ? "discrete"
       : kind == SpaceKind::instances ? "instances"
                                      : "a box, unless --instances names a file of them"));
}

Setup Experiment::setup(std::uint64_t seed, const Spaces& spaces) const {
  Setup result = changed_setup(seed);
  Problem& problem = result.problem;
  const TaskSpace whole = problem.space;
  if (!test_.empty()) problem.test_contexts = test_;
  const bool stays_in_box = !whole.finite() && spaces.box && !prefers_instances_;
  if (train_.empty() || !spaces.instances || stays_in_box) return result;

  problem.space = TaskSpace::instances(train_, whole.dims);
  if (!problem.region.tasks.empty()) problem.region = {};  // They numbered other instances.
  if (!problem.target) return result;
  // The teacher aims at the nearest instance, and the measure stays on the target itself.
  const auto aim = std::make_shared<const std::pair<Task, std::shared_ptr<const void>>>(
      whole.finite() ? whole.task(problem.target->index) : *problem.target, result.owner);
  result.owner = aim;
  if (problem.measures_target()) problem.test_contexts = {aim->first.context.data(), whole.dims};
  problem.target = nearest_instance(problem.space, whole, aim->first);
  return result;
}

Plan Experiment::plan(int entrant, std::uint64_t seed) const {
  const Entrant& entered = entrants_.at(entrant);
  const TeacherKind& kind = named_teacher(environment_, entered.teacher);
  Plan result{setup(seed, kind.traits->spaces), {entered.teacher}, seed};
  host::TeacherChoice& teacher = result.teacher;
  teacher.kind = &kind;
  teacher.capacity = entered.capacity;
  teacher.model = models_[entrant] ? &models_[entrant]->model : nullptr;
  teacher.settings = kept_settings(result, entered);
  if (!test_.empty() && !kind.traits->needs.target) {
    result.problem.target.reset();
    result.problem.region = {};
  }
  if (!test_.empty() && !train_.empty() && Settings::of(kind).has("target_sd"))
    aim_at_instances(result, TaskSpace::instances(train_, result.problem.space.dims));
  teacher.settings.insert(teacher.settings.end(), entered.settings.begin(), entered.settings.end());
  const host::Driver* driver = host::find_driver(entered.teacher);
  if (driver != nullptr && &driver->kind == &kind)
    result.simulator = driver->wrap(result.simulator, teacher.settings);
  if (entered.adjust) entered.adjust(result);
  return result;
}

std::optional<std::string> Experiment::obstacle(int entrant, std::uint64_t seed) const {
  try {
    plan(entrant, seed).start();
  } catch (const host::Error& error) {
    return error.what();
  }
  return std::nullopt;
}

std::string Experiment::measured() const {
  if (environment_.draw) return "each problem's own aim";
  const Problem problem = changed_setup(0).problem;
  const TaskSpace& space = problem.space;
  const Span<const float> tests = test_.empty() ? problem.test_contexts : Span<const float>(test_);
  if (!tests.empty()) {
    return std::to_string(tests.size() / std::max(space.dims, 1)) +
           (!test_.empty() && test_ == train_ ? " training" : " test") + " instances";
  }
  if (!problem.test_tasks.empty()) return std::to_string(problem.test_tasks.size()) + " tasks";
  if (!problem.target) return problem.region.empty() ? "all tasks" : "the target region";
  if (space.finite()) return "task " + std::to_string(problem.target->index);
  std::vector<std::string> values;
  for (const float value : Span(problem.target->context.data(), space.dims))
    values.push_back(host::shortest(value));
  return "the target (" + host::join(values, ", ") + ")";
}

}  // namespace rung::lab
