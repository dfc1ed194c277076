// The flags that several commands share.
#include "../experiment/names.hpp"
#include "commands.hpp"
#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

Widths parse_widths(const std::string& text) {
  Widths widths{};
  for (const std::string& width : host::split(text, ","))
    widths.push(static_cast<int>(parse_count(width, "a width in --hidden", 1, 4096)));
  if (widths.count > kMaxLayers) throw UsageError("--hidden takes at most 6 widths");
  return widths;
}

}  // namespace

const Environment& named_environment(const std::string& name, const Environments& environments) {
  std::map<std::string, const Environment*> all;
  for (const Environment& environment : environments) all[environment.name] = &environment;
  return *named("environment", name, all);
}

const Environment& read_environment(Flags& flags, const Environments& environments) {
  if (environments.size() == 1 && !flags.text("env")) return environments[0];
  return named_environment(flags.required("env"), environments);
}

Task parse_task(const std::string& text, const std::string& flag, const Environment& environment) {
  if (environment.targets.count(text) > 0) return environment.targets.at(text);
  const TaskSpace& space = environment.problem.space;
  if (space.finite()) {
    const std::vector<std::string>& names = environment.task_names;
    const auto place = std::find(names.begin(), names.end(), text);
    const std::string number = place == names.end() ? text : std::to_string(place - names.begin());
    return space.task(static_cast<int>(parse_count(number, flag, 0, space.tasks - 1)));
  }
  const Numbers point = parse_numbers(text, flag);
  if (point.size() != space.dims) {
    std::vector<std::string> names(space.dims);
    for (int dim = 0; dim < space.dims; ++dim) names[dim] = environment.dimension_name(dim);
    throw UsageError(flag + " for " + environment.name + " is " + host::join(names, ",") +
                     ", not " + host::quote(text));
  }
  for (int dim = 0; dim < space.dims; ++dim) {
    if (is_within(point[dim], space.low[dim], space.high[dim])) continue;
    throw UsageError(flag + " has " + environment.dimension_name(dim) + " " +
                     host::shortest(point[dim]) + ", outside " + host::shortest(space.low[dim]) +
                     " to " + host::shortest(space.high[dim]));
  }
  return Task::at(point);
}

Changes read_changes(Flags& flags, const Environment& environment) {
  Changes changes;
  changes.preset = flags.text("preset").value_or("");
  for (const Settings& list : {Settings::of(PpoShape()), Settings::of(PpoConfig())}) {
    for (const NamedValue& value : flags.values(list)) changes.learner.push_back(value);
  }
  if (const auto hidden = flags.text("hidden")) changes.hidden = parse_widths(*hidden);
  const auto episodes = flags.count("episodes", 1, kLargestSeed);
  const auto steps = flags.count("steps", 1, kLargestSeed);
  if (episodes && steps) throw UsageError("give --episodes or --steps, not both");
  if (episodes || steps) changes.budget = Budget{episodes.value_or(0), steps.value_or(0)};
  if (const auto score = flags.values(Setting{"solved_score", -kMaxMagnitude, kMaxMagnitude, ""}))
    changes.solved_score = (*score)[0];
  if (const auto target = flags.text("target"))
    changes.target = parse_task(*target, "--target", environment);
  changes.instances = flags.text("instances").value_or("");
  changes.test_instances = flags.text("test_instances").value_or("");
  return changes;
}

std::vector<Entrant> read_entrants(Flags& flags, const Environment& environment,
                                   const std::vector<std::string>& teachers) {
  std::vector<Entrant> entrants;
  for (const std::string& teacher : teachers) {
    const std::vector<std::string> parts = host::split(teacher, ":");
    const TeacherKind& kind = named_teacher(environment, parts[0]);
    Entrant& entrant = entrants.emplace_back(Entrant{parts[0], {}, teacher});
    // Settings after the name are flags too, for this teacher alone.
    std::vector<std::string> arguments;
    for (std::size_t i = 1; i < parts.size(); ++i) arguments.push_back("--" + parts[i]);
    Flags own(arguments);
    for (Flags* source : {&flags, &own}) {
      for (const NamedValue& value : source->values(Settings::of(kind)))
        entrant.settings.push_back(value);
      if (kind.traits->default_capacity == 0) continue;
      entrant.capacity =
          static_cast<int>(source->count("capacity", 1, 1 << 20).value_or(entrant.capacity));
    }
    if (kind.takes_model) entrant.model = own.text("model").value_or("");
    own.finish();
  }
  return entrants;
}

CheckpointOptions read_checkpoint(Flags& flags) {
  CheckpointOptions options{flags.text("checkpoint").value_or(""), flags.toggle("resume")};
  if (const auto seconds = flags.count("checkpoint_seconds", 0, 1000000))
    options.every_seconds = static_cast<double>(*seconds);
  if (options.resume && options.path.empty()) throw UsageError("--resume needs --checkpoint");
  return options;
}

int read_threads(Flags& flags) {
  return static_cast<int>(flags.count("threads", 1, 1024).value_or(0));
}

}  // namespace rung::lab
