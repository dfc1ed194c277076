#include "rung/lab/experiment.hpp"

#include <algorithm>
#include <filesystem>

#include "rung/envs/benchmarks.hpp"
#include "rung/host/instance_file.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"
#include "rung/math/moments.hpp"

namespace rung::lab {
namespace {

using host::quote;

[[noreturn]] void refuse_name(const std::string& what, const std::string& name,
                              const std::set<std::string>& known) {
  const std::string hint = suggestion(name, known);
  throw UsageError(
      "there is no " + what + " " + quote(name) +
      (hint.empty() ? "; choose from " + host::join({known.begin(), known.end()}, ", ") : hint));
}

const Environment& find_environment(const std::string& name) {
  std::set<std::string> known;
  for (const Environment& environment : environments()) {
    if (environment.name == name) return environment;
    known.insert(environment.name);
  }
  refuse_name("environment", name, known);
}

bool takes_model(const std::string& teacher) {
  return teacher == teacher_name(Method::mmacl) || teacher == teacher_name(Method::mmacl_paper);
}

// SPDL heads for a Gaussian. For a set of instances, that is the one with their moments.
void aim_at_instances(Entrant& entrant, const TaskSpace& set) {
  const host::HeapMemory memory(bytes_for<RunningMoments>(set.dims));
  Arena arena(memory);
  RunningMoments moments(arena, set.dims);
  for (int index = 0; index < set.tasks; ++index) moments.add(set.contexts.row(index, set.dims));
  std::vector<float> spread;
  for (const float variance : moments.variance()) spread.push_back(std::sqrt(variance));
  entrant.problem.target = Task::at(moments.mean());
  entrant.choice.settings.push_back({"target_sd", Numbers(spread)});
}

}  // namespace

const TeacherKind& teacher_kind(const std::string& name) {
  if (const TeacherKind* kind = find_teacher(name)) return *kind;
  std::set<std::string> known;
  for (const TeacherKind& kind : teacher_kinds()) known.insert(kind.traits->name);
  refuse_name("teacher", name, known);
}

Settings settings_of(const TeacherKind& kind) {
  Settings settings;
  kind.list_settings(settings);
  return settings;
}

int read_threads(Flags& flags) {
  return static_cast<int>(flags.count("threads", 1, 1024).value_or(0));
}

Experiment::Experiment(Flags& flags, const std::vector<std::string>& teachers)
    : environment_(find_environment(flags.required("env"))), base_(environment_.problem) {
  read_learner(flags);
  const auto episodes = flags.count("episodes", 1, kLargestSeed);
  const auto steps = flags.count("steps", 1, kLargestSeed);
  if (episodes && steps) throw UsageError("give --episodes or --steps, not both");
  if (episodes || steps) base_.budget = {episodes.value_or(0), steps.value_or(0)};
  if (const auto score = flags.text("solved_score")) {
    base_.measure.solved_score =
        parse_setting({"solved_score", -kMaxMagnitude, kMaxMagnitude, ""}, *score).value[0];
  }
  if (const auto target = flags.text("target")) read_target(*target);
  bool target_needed = false;
  for (const std::string& teacher : teachers)
    target_needed |= teacher_kind(host::split(teacher, ":")[0]).traits->needs.target;
  for (const std::string& teacher : teachers) teacher_names_.insert(host::split(teacher, ":")[0]);
  read_instances(flags, target_needed);
}

void Experiment::read_learner(Flags& flags) {
  if (const auto preset = flags.text("preset")) {
    if (*preset != "speed-workload") refuse_name("preset", *preset, {"speed-workload"});
    if (environment_.name != "pendulum")
      throw UsageError("the preset speed-workload is for --env pendulum");
    base_ = speed_workload_problem();
  }
  flags.apply(base_.shape);
  flags.apply(base_.learner);
  if (const auto hidden = flags.text("hidden")) {
    base_.shape.hidden = {};
    for (const std::string& width : host::split(*hidden, ",")) {
      base_.shape.hidden.push(static_cast<int>(parse_count(width, "a width in --hidden", 1, 4096)));
    }
    if (base_.shape.hidden.count > kMaxLayers) throw UsageError("--hidden takes at most 6 widths");
  }
}

void Experiment::read_target(const std::string& text) {
  target_given_ = true;
  const TaskSpace& space = base_.space;
  if (space.finite()) {
    base_.target = static_cast<int>(parse_count(text, "--target", 0, space.tasks - 1));
    return;
  }
  if (text == "hard" && environment_.name == "pointmass") return;
  const Numbers point = parse_numbers(text, "--target");
  if (point.size() != space.dims) {
    throw UsageError("--target for " + environment_.name + " is " +
                     host::join(environment_.context_names, ",") + ", not " + quote(text));
  }
  for (int dim = 0; dim < space.dims; ++dim) {
    if (is_within(point[dim], space.low[dim], space.high[dim])) continue;
    throw UsageError("--target has " + environment_.context_names[dim] + " " +
                     host::shortest(point[dim]) + ", outside " + host::shortest(space.low[dim]) +
                     " to " + host::shortest(space.high[dim]));
  }
  base_.target = Task::at(point);
}

void Experiment::read_instances(Flags& flags, bool target_needed) {
  const auto train = flags.text("instances");
  const auto test = flags.text("test_instances");
  files_read_ = {train, test};
  const int dims = base_.space.dims;
  if ((train || test) && dims == 0)
    throw UsageError(environment_.name + " has no contexts, so it takes no instances");
  if (test && target_given_)
    throw UsageError("give --target or --test-instances to measure on, not both");

  const bool has_sets = !environment_.sets.empty();
  const bool on_target = !test && (target_given_ || !has_sets || (!train && target_needed));
  prefers_instances_ = train || !on_target;
  const std::string train_name = train.value_or(has_sets ? environment_.sets[0].name : "");
  if (!train_name.empty()) train_ = instances(train_name, false);
  if (!on_target) {
    test_ = instances(test.value_or(train_name), true);
    measured_ = std::to_string(test_.size() / dims) + (test_ == train_ ? " training" : " test") +
                " instances";
  } else if (dims == 0) {
    measured_ = "task " + std::to_string(base_.target->index);
  } else {
    std::vector<std::string> values;
    for (const float value : Span(base_.target->context.data(), dims))
      values.push_back(host::shortest(value));
    measured_ = has_sets ? "the target (" + host::join(values, ", ") + ")" : "its own measure";
  }
}

std::vector<float> Experiment::instances(const std::string& name, bool test) const {
  std::vector<std::string> known;
  for (const InstanceSet& set : environment_.sets) {
    if (set.name == name) return test ? set.test : set.train;
    known.push_back(set.name);
  }
  if (!known.empty() && name.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(name)) {
    throw UsageError(quote(name) + " is neither a file nor one of the sets " +
                     host::join(known, ", "));
  }
  return host::read_instances(name, base_.space, environment_.context_names);
}

Problem Experiment::problem(const Spaces& spaces) const {
  Problem result = base_;
  const int dims = base_.space.dims;
  if (dims == 0) return result;
  const Span<const float> target(base_.target->context.data(), dims);
  result.test_contexts = measures_target() ? target : Span<const float>(test_);
  if (!train_.empty() && spaces.instances && (prefers_instances_ || !spaces.box)) {
    result.space = TaskSpace::instances(train_, dims);
    // A teacher over instances aims at the nearest one.
    TaskSpace scaled = result.space;
    scaled.low = base_.space.low;
    scaled.high = base_.space.high;
    result.target = result.space.task(
        scaled.nearest_instance(*base_.target, [](int /*task*/) { return true; }));
  }
  return result;
}

Entrant Experiment::entrant(Flags& flags, const std::string& teacher) {
  const std::vector<std::string> parts = host::split(teacher, ":");
  const std::string& name = parts[0];
  const TeacherKind& kind = teacher_kind(name);
  Entrant result{teacher, {name}, problem(kind.traits->spaces)};
  if (!measures_target() && !kind.traits->needs.target) result.problem.target.reset();
  std::vector<NamedValue>& values = result.choice.settings;
  if (const auto preset = environment_.teacher_settings.find(name);
      preset != environment_.teacher_settings.end()) {
    values = preset->second;
  }
  if (name == "spdl" && !measures_target() && !train_.empty())
    aim_at_instances(result, TaskSpace::instances(train_, base_.space.dims));

  // Settings after the name are flags too, for this teacher alone.
  std::vector<std::string> arguments;
  for (std::size_t i = 1; i < parts.size(); ++i) arguments.push_back("--" + parts[i]);
  Flags own(arguments);
  std::optional<std::string> model_path;
  for (Flags* source : {&flags, &own}) {
    for (const NamedValue& value : source->values(settings_of(kind))) values.push_back(value);
    if (kind.traits->default_capacity > 0) {
      result.choice.capacity =
          static_cast<int>(source->count("capacity", 1, 1 << 20).value_or(result.choice.capacity));
    }
    if (const auto path = takes_model(name) ? source->text("model") : std::nullopt)
      model_path = path;
  }
  own.finish();
  if (!kind.traits->spaces.has(result.problem.space.kind)) {
    throw UsageError(
        name + " does not work on " + environment_.name + ", whose tasks are " +
        (base_.space.finite() ? "discrete" : "a box, unless --instances names a file of them"));
  }
  if (takes_model(name)) shared_model_ = flags.text("model");
  if (takes_model(name)) result.choice.model = &model(name, model_path);
  return result;
}

const Model& Experiment::model(const std::string& teacher, const std::optional<std::string>& path) {
  const std::string_view built_in = built_in_model(environment_.name, teacher);
  if (!path && built_in.empty()) {
    throw UsageError(teacher + " has no built-in model for " + environment_.name +
                     ": make one with rung meta-train, and give it as --model");
  }
  files_read_.push_back(path);
  const std::string name = path.value_or("the built-in model");
  const host::Stored& file =
      files_.emplace_back(path ? host::read_stored(name) : host::decode(name, built_in));
  if (!file.model_shape) throw host::Error(name + " is a training checkpoint, not a model");
  if (file.environment[0] != 0 && host::to_text(file.environment) != environment_.name) {
    throw host::Error(name + " was made for the environment " +
                      quote(host::to_text(file.environment)) + ", not for " + environment_.name);
  }
  const std::string made_for = teacher_name(file.model_shape->method);
  // With both kinds in one comparison, --model is for the one that it was made for.
  if (made_for != teacher && teacher_names_.count(made_for) > 0 && shared_model_ == path)
    return model(teacher, std::nullopt);
  if (made_for != teacher)
    throw host::Error(name + " was made for the teacher " + made_for + ", not for " + teacher);
  return models_.emplace_back(file.model());
}

std::uint32_t settings_checksum(const Problem& problem, const std::vector<NamedValue>& settings) {
  std::string text;
  const auto add = [&](Span<const float> values) {
    for (const float value : values) text += host::shortest(value) + ",";
    text += ";";
  };
  std::map<std::string, Numbers> latest;
  for (const NamedValue& named : settings) latest[named.name] = named.value;
  for (const auto& [name, value] : latest) {
    text += name;
    add(value);
  }
  for (const Settings& list : {Settings::of(problem.shape), Settings::of(problem.learner)}) {
    for (const auto& [setting, value] : list.entries) add(value);
  }
  for (const int width : problem.shape.hidden.of) text += std::to_string(width) + ",";
  add(problem.space.contexts);
  add(problem.test_contexts);
  add({&problem.measure.solved_score, 1});
  if (problem.target) {
    add(problem.target->context);
    text += std::to_string(problem.target->index);
  }
  return crc32({reinterpret_cast<const std::uint8_t*>(text.data()), static_cast<int>(text.size())});
}

}  // namespace rung::lab
