#include "rung/lab/flags.hpp"

#include <algorithm>
#include <cmath>

#include "../experiment/names.hpp"
#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

using host::quote;

const std::set<std::string>& toggles() {
  static const std::set<std::string> names{"--json", "--keep-last", "--resume",
                                           "--stop-when-solved"};
  return names;
}

bool is_flag(const std::string& argument) { return argument.rfind("--", 0) == 0; }

}  // namespace

std::string flag_name(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  return "--" + name;
}

Numbers parse_numbers(const std::string& text, const std::string& what) {
  std::vector<float> values;
  for (const std::string& part : host::split(text, ",/")) {
    const std::optional<float> value = host::parse<float>(host::trim(part));
    if (!value || !is_finite(*value))
      throw UsageError(what + " needs a number, not " + quote(part));
    values.push_back(*value);
  }
  if (values.size() > kMaxTaskDims) throw UsageError(what + " takes at most 32 numbers");
  return Numbers(values);
}

NamedValue parse_setting(const Setting& setting, const std::string& text) {
  const std::string flag = flag_name(setting.name);
  if (setting.choices != nullptr) {
    const std::vector<std::string> choices = host::split(setting.choices, "|");
    const auto found = std::find(choices.begin(), choices.end(), text);
    if (found == choices.end())
      throw UsageError(flag + " is one of " + host::join(choices, ", ") + ", not " + quote(text));
    return {setting.name, {static_cast<float>(found - choices.begin())}};
  }
  const Numbers values = parse_numbers(text == "true" ? "1" : text == "false" ? "0" : text, flag);
  if (setting.kind != SettingKind::list && values.size() != 1)
    throw UsageError(flag + " takes one number, not " + quote(text));
  const bool whole = setting.kind == SettingKind::whole;
  if (!check_setting(setting, values).ok() || (whole && values[0] != std::floor(values[0]))) {
    const auto show = [&](float bound) {
      return whole ? host::fixed(bound, 0) : host::shortest(bound);
    };
    throw UsageError(flag + " must be " + (whole ? "a whole number " : "") + "from " +
                     show(setting.low) + " to " + show(setting.high) + ", not " + quote(text));
  }
  return {setting.name, values};
}

std::uint64_t parse_count(const std::string& text, const std::string& what, std::uint64_t low,
                          std::uint64_t high) {
  const auto value = host::parse<std::uint64_t>(text);
  if (!value || *value < low || *value > high) {
    throw UsageError(what + " must be a whole number from " + std::to_string(low) + " to " +
                     std::to_string(high) + ", not " + quote(text));
  }
  return *value;
}

Flags::Flags(const std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (!is_flag(argument)) {
      files_.push_back(argument);
      continue;
    }
    const std::size_t equals = argument.find('=');
    const std::string name = flag_name(argument.substr(0, equals).substr(2));
    const bool is_toggle = toggles().count(name) > 0;
    std::string value;
    if (equals != std::string::npos) {
      if (is_toggle) throw UsageError(name + " takes no value");
      value = argument.substr(equals + 1);
    } else if (!is_toggle && i + 1 < arguments.size() && !is_flag(arguments[i + 1])) {
      value = arguments[++i];
    }
    if (!given_.emplace(name, value).second) throw UsageError(quote(name) + " is given twice");
  }
}

std::optional<std::string> Flags::text(const std::string& name) {
  const std::string flag = flag_name(name);
  asked_.insert(flag);
  const auto found = given_.find(flag);
  if (found == given_.end()) return std::nullopt;
  if (found->second.empty() && toggles().count(flag) == 0)
    throw UsageError(flag + " needs a value");
  return found->second;
}

std::string Flags::required(const std::string& name) {
  if (const auto value = text(name)) return *value;
  for (const auto& [given, value] : given_) {
    const std::string hint = suggestion(given, {flag_name(name)});
    if (!hint.empty() && asked_.count(given) == 0)
      throw UsageError(quote(given) + " is not a flag here" + hint);
  }
  throw UsageError(flag_name(name) + " is required");
}

std::optional<std::uint64_t> Flags::count(const std::string& name, std::uint64_t low,
                                          std::uint64_t high) {
  const auto value = text(name);
  return value ? std::optional(parse_count(*value, flag_name(name), low, high)) : std::nullopt;
}

std::optional<Numbers> Flags::values(const Setting& setting) {
  const auto value = text(setting.name);
  return value ? std::optional(parse_setting(setting, *value).value) : std::nullopt;
}

std::vector<NamedValue> Flags::values(const Settings& settings) {
  std::vector<NamedValue> found;
  for (const auto& [setting, unused] : settings.entries) {
    if (const auto value = values(setting)) found.push_back({setting.name, *value});
  }
  return found;
}

void Flags::finish(std::size_t fewest_files, std::size_t most_files) const {
  for (const auto& [given, value] : given_) {
    if (asked_.count(given) == 0)
      throw UsageError(quote(given) + " is not a flag here" + suggestion(given, asked_));
  }
  if (files_.size() > most_files)
    throw UsageError("the argument " + quote(files_[most_files]) + " is not expected");
  if (files_.size() < fewest_files) throw UsageError("a file to read is required");
}

}  // namespace rung::lab
