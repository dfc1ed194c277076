#include "rung/host/export.hpp"

#include <algorithm>

#include "rung/host/text.hpp"

namespace rung::host {
namespace {

bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

// Nothing that could end a comment or continue it on the next line.
std::string for_comment(std::string text) {
  std::replace_if(
      text.begin(), text.end(),
      [](char letter) { return !is_name_letter(letter) && letter != '-' && letter != ' '; }, '_');
  return text;
}

std::string literal(float value) {
  const std::string number = shortest(value);
  return number + (number.find_first_of(".e") == std::string::npos ? ".0F" : "F");
}

std::string array(const std::string& name, const std::vector<float>& values) {
  std::string text = "inline constexpr float " + name + "[] = {";
  for (std::size_t i = 0; i < values.size(); ++i)
    text += (i % 6 == 0 ? "\n    " : " ") + literal(values[i]) + ",";
  return text + "\n};\n\n";
}

template <class Enum>
std::string enumerator(const std::string& type, const char* names, Enum value) {
  return "rung::" + type + "::" + split(names, "|")[static_cast<int>(value)];
}

std::string including(const std::string& header) {
  return "#include \"rung/core/macros_aside.hpp\"\n#include \"" + header +
         "\"\n#include \"rung/core/macros_back.hpp\"\n\n";
}

std::string braced(const std::vector<std::string>& parts) { return "{" + join(parts, ", ") + "}"; }

std::string model_header(const Stored& stored, const std::string& name) {
  using std::to_string;
  const FlatShape shape = stored.model_shape->flat();
  const std::string space =
      braced({enumerator("SpaceKind", "discrete|box|instances", shape.space.kind),
              to_string(shape.space.tasks), to_string(shape.space.dims)});
  // By number, so that a new kind of model needs no name here.
  const std::string method = "rung::Method(" + to_string(static_cast<int>(shape.method)) + ")";
  return including("rung/teach/model.hpp") + array(name + "Weights", stored.weights) +
         "inline constexpr rung::Model " + name + "{\n    " +
         braced({method, space, enumerator("Context", "none|losses|trajectories", shape.context),
                 to_string(shape.units), to_string(shape.period),
                 enumerator("RuleInputs", "predictions|rates|rates_alone", shape.rule_inputs)}) +
         ",\n    " + name + "Weights};\n";
}

std::string policy_header(const Stored& stored, const std::string& name) {
  using std::to_string;
  const PolicyShape& shape = *stored.policy_shape;
  std::vector<std::string> widths;
  for (const int width : Span(shape.layers.hidden.of.data(), shape.layers.hidden.count))
    widths.push_back(to_string(width));
  const auto signal = [](Signal of) { return braced({to_string(of.size), to_string(of.kinds)}); };
  const std::string layers =
      braced({braced(widths), enumerator("Activation", kActivationNames, shape.layers.activation),
              to_string(shape.layers.lstm_units)});
  std::string text = including("rung/rl/warm_start.hpp");
  // Declares an array, unless it is empty, and gives the words that refer to it.
  const auto declared = [&](const char* suffix, const std::vector<float>& values) {
    if (values.empty()) return std::string("{}");
    text += array(name + suffix, values);
    return name + suffix;
  };
  const std::string policy = braced(
      {name + "Shape", declared("Weights", stored.weights),
       braced({declared("Mean", stored.mean), declared("Variance", stored.variance)}),
       declared("ActionLow", stored.action_low), declared("ActionHigh", stored.action_high)});
  const ValueUnit& unit = stored.value_unit;
  const std::string warm_start =
      braced({name, declared("Critic", stored.critic),
              braced({literal(unit.offset), literal(unit.scale), to_string(unit.rollouts)}),
              to_string(stored.observations),
              braced({declared("CriticMean", stored.critic_mean),
                      declared("CriticVariance", stored.critic_variance)})});
  return text + "inline constexpr rung::PolicyShape " + name + "Shape" +
         braced({signal(shape.observation), signal(shape.action), layers,
                 shape.has_value ? "true" : "false"}) +
         ";\ninline constexpr rung::Policy " + name + policy +
         ";\ninline constexpr rung::WarmStart " + name + "WarmStart" + warm_start + ";\n";
}

}  // namespace

std::string export_header(const Stored& stored, const std::string& name) {
  if (name.empty() || (name[0] >= '0' && name[0] <= '9') ||
      !std::all_of(name.begin(), name.end(), is_name_letter)) {
    throw Error("the name " + quote(name) + " is not a C++ identifier");
  }
  if (!stored.model_shape && !stored.policy_shape)
    throw Error("the file holds neither a model nor a policy");
  const std::string what = stored.model_shape ? "A model" : "A policy";
  const std::string teacher =
      stored.teacher[0] == 0
          ? ""
          : (stored.model_shape ? " for " : " taught by ") + for_comment(to_text(stored.teacher));
  const std::string where =
      stored.environment[0] == 0 ? "" : " on " + for_comment(to_text(stored.environment));
  return "// " + what + teacher + where + ", written by rung export.\n#pragma once\n\n" +
         (stored.model_shape ? model_header(stored, name) : policy_header(stored, name));
}

}  // namespace rung::host
