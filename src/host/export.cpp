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

std::string array(const std::string& name, const std::vector<float>& values) {
  std::string text = "inline constexpr float " + name + "[] = {";
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string number = shortest(values[i]);
    text += (i % 6 == 0 ? "\n    " : " ") + number +
            (number.find_first_of(".e") == std::string::npos ? ".0F," : "F,");
  }
  return text + "\n};\n\n";
}

template <class Enum>
std::string enumerator(const std::string& type, const char* names, Enum value) {
  return "rung::" + type + "::" + split(names, "|")[static_cast<int>(value)];
}

std::string braced(const std::vector<std::string>& parts) { return "{" + join(parts, ", ") + "}"; }

std::string model_header(const Stored& stored, const std::string& name) {
  using std::to_string;
  const FlatShape shape = stored.model_shape->flat();
  const std::string space =
      braced({enumerator("SpaceKind", "discrete|box|instances", shape.space.kind),
              to_string(shape.space.tasks), to_string(shape.space.dims)});
  return "#include \"rung/teach/model.hpp\"\n\n" + array(name + "Weights", stored.weights) +
         "inline constexpr rung::Model " + name + "{\n    " +
         braced({enumerator("Method", "mmacl|mmacl_paper", shape.method), space,
                 enumerator("Context", "none|losses|trajectories", shape.context),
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
  std::string text =
      "#include \"rung/rl/policy.hpp\"\n\n" + array(name + "Weights", stored.weights);
  std::string normaliser = "{}";
  if (!stored.mean.empty()) {
    text += array(name + "Mean", stored.mean) + array(name + "Variance", stored.variance);
    normaliser = braced({name + "Mean", name + "Variance"});
  }
  return text + "inline constexpr rung::PolicyShape " + name + "Shape" +
         braced({signal(shape.observation), signal(shape.action), layers,
                 shape.has_value ? "true" : "false"}) +
         ";\ninline constexpr rung::Policy " + name +
         braced({name + "Shape", name + "Weights", normaliser}) + ";\n";
}

}  // namespace

std::string export_header(const Stored& stored, const std::string& name) {
  if (name.empty() || (name[0] >= '0' && name[0] <= '9') ||
      !std::all_of(name.begin(), name.end(), is_name_letter)) {
    throw Error("the name " + quote(name) + " is not a C++ identifier");
  }
  if (!stored.model_shape && !stored.policy_shape)
    throw Error("the file holds neither a model nor a policy");
  const std::string what = stored.model_shape ? "A model for " : "A policy taught by ";
  const std::string where =
      stored.environment[0] == 0 ? "" : " on " + for_comment(to_text(stored.environment));
  return "// " + what + for_comment(to_text(stored.teacher)) + where +
         ", written by rung export.\n#pragma once\n\n" +
         (stored.model_shape ? model_header(stored, name) : policy_header(stored, name));
}

}  // namespace rung::host
