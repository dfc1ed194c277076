// The commands that read a model or a checkpoint: export, inspect and play.
#include <thread>

#include "commands.hpp"
#include "outputs.hpp"
#include "rung/host/export.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"
#include "rung/lab/play.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

template <class Enum>
std::string choice(const char* names, Enum value) {
  return json_text(host::split(names, "|")[static_cast<int>(value)]);
}

JsonMembers contents(const host::Stored& stored) {
  using std::to_string;
  JsonMembers members{
      {"kind", choice("model|training checkpoint|meta-training checkpoint", stored.kind)},
      {"format", to_string(stored.format)},
      {"environment", json_text(host::to_text(stored.environment))},
      {"teacher", json_text(host::to_text(stored.teacher))},
      {"seed", to_string(stored.seed)},
      {"weights", to_string(stored.weights.size())}};
  const auto add = [&](const JsonMembers& more) {
    members.insert(members.end(), more.begin(), more.end());
  };
  if (stored.model_shape) {
    const FlatShape shape = stored.model_shape->flat();
    const char* const kinds = Settings::of(shape).entries[0].first.choices;
    add({{"model", choice(kinds, shape.method)},
         {"lifetimes", to_string(stored.lifetimes)},
         {"space", choice("discrete|box|instances", shape.space.kind)},
         {"tasks", to_string(shape.space.tasks)},
         {"dimensions", to_string(shape.space.dims)},
         {"lstm_units", to_string(shape.units)},
         {"period", to_string(shape.period)}});
    if (Settings::of(*stored.model_shape).has(kContextSetting.name))
      add({{"context", choice(kContextSetting.choices, shape.context)}});
  } else {
    add({{"episodes", to_string(stored.episodes)}, {"steps", to_string(stored.steps)}});
  }
  if (const auto& shape = stored.policy_shape) {
    std::vector<std::string> widths;
    for (const int width : Span(shape->layers.hidden.of.data(), shape->layers.hidden.count))
      widths.push_back(to_string(width));
    add({{"observation_size", to_string(shape->observation.size)},
         {"hidden", "[" + host::join(widths, ", ") + "]"},
         {"activation", choice(kActivationNames, shape->layers.activation)},
         {"lstm_units", to_string(shape->layers.lstm_units)},
         {shape->discrete() ? "choices" : "action_size", to_string(shape->action_outputs())},
         {"normaliser", stored.mean.empty() ? "false" : "true"}});
  }
  return members;
}

// On a terminal the drawings play in place. Elsewhere, a few of them follow each other.
void show(const Playback& playback) {
  const std::vector<Moment>& moments = playback.moments;
  if (moments[0].drawing.empty()) return print(playback.table().text());
  const bool live = prints_to_terminal();
  const std::size_t last = moments.size() - 1;
  const std::size_t pictures = std::min<std::size_t>(last, live ? 400 : 4);
  for (std::size_t picture = 0; picture <= pictures; ++picture) {
    const std::size_t step = last * picture / pictures;
    const std::string text = "Step " + std::to_string(step) + "\n" + moments[step].drawing.text();
    print(text);
    if (!live || picture == pictures) continue;
    std::this_thread::sleep_for(
        std::chrono::milliseconds(std::min<std::size_t>(8000 / pictures, 150)));
    print("\033[" + std::to_string(std::count(text.begin(), text.end(), '\n')) + "A\033[J");
  }
}

}  // namespace

void export_command(Flags& flags, const Environments& /*environments*/) {
  const std::string out = flags.required("out");
  const auto given_name = flags.text("name");
  const bool json = flags.toggle("json");
  flags.finish(1, 1);
  check_outputs({{OutputKind::header, out}}, flags.files());
  const host::Stored stored = host::read_stored(flags.files()[0]);
  const std::string name = given_name.value_or(stored.model_shape ? "kModel" : "kPolicy");
  host::replace_file(out, host::export_header(stored, name));
  const std::string weights = std::to_string(stored.weights.size());
  print(json ? json_object({{"name", json_text(name)}, {"weights", weights}}) + "\n"
             : "Wrote " + out + ": " + name + ", with " + weights + " weights.\n");
}

void inspect_command(Flags& flags, const Environments& /*environments*/) {
  const bool json = flags.toggle("json");
  flags.finish(1, 1);
  const JsonMembers members = contents(host::read_stored(flags.files()[0]));
  if (json) return print(json_object(members) + "\n");
  Table table;
  for (const auto& [name, value] : members)
    table.rows.push_back({name, value[0] == '"' ? value.substr(1, value.size() - 2) : value});
  print(table.text());
}

void play_command(Flags& flags, const Environments& environments) {
  const bool named = flags.text("env").has_value();
  const auto task = flags.text("task");
  PlayOptions options;
  options.seed = flags.count("seed", 0, kLargestSeed).value_or(options.seed);
  const std::string out = flags.text("out").value_or("");
  const bool json = flags.toggle("json");
  flags.finish(1, 1);
  check_outputs({{OutputKind::picture, out}}, flags.files());
  const std::string& path = flags.files()[0];
  const host::Stored stored = host::read_stored(path);
  if (!stored.policy_shape)
    throw host::Error(path + " holds no policy: make one with train --checkpoint FILE");
  const Environment& environment =
      named || stored.environment[0] == 0
          ? read_environment(flags, environments)
          : named_environment(host::to_text(stored.environment), environments);
  if (task) options.task = parse_task(*task, "--task", environment);

  const Playback playback = play(environment, stored, options);
  const Episode& episode = playback.episode;
  if (!out.empty()) host::replace_file(out, playback.animation());
  if (json) {
    return print(json_object({{"steps", std::to_string(episode.steps)},
                              {"return", host::shortest(episode.total_return)},
                              {"success", episode.success ? "true" : "false"}}) +
                 "\n");
  }
  if (out.empty()) show(playback);
  print("The episode took " + std::to_string(episode.steps) + " steps, and its return is " +
        host::fixed(episode.total_return, 3) + (episode.success ? ": a success.\n" : ".\n"));
}

}  // namespace rung::lab
