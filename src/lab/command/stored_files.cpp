// The commands that read a model or a checkpoint: export and inspect.
#include "commands.hpp"
#include "rung/host/export.hpp"
#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/json.hpp"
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
    const std::optional<FlatShape> shape = stored.model_shape->flat();
    add({{"lifetimes", to_string(stored.lifetimes)},
         {"space", choice("discrete|box|instances", shape->space.kind)},
         {"tasks", to_string(shape->space.tasks)},
         {"dimensions", to_string(shape->space.dims)},
         {"lstm_units", to_string(shape->units)},
         {"period", to_string(shape->period)}});
    if (shape->method == Method::mmacl_paper)
      add({{"context", choice("none|losses|trajectories", shape->context)}});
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

}  // namespace

void export_command(Flags& flags, const Environments& /*environments*/) {
  const std::string out = flags.required("out");
  const auto given_name = flags.text("name");
  const bool json = flags.toggle("json");
  flags.finish(1, 1);
  require_distinct({out}, {flags.files()[0]});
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
  for (const auto& [name, value] : members) {
    const std::string shown = value[0] == '"' ? value.substr(1, value.size() - 2) : value;
    print(host::join({name, shown}, std::string(18 - name.size(), ' ')) + "\n");
  }
}

}  // namespace rung::lab
