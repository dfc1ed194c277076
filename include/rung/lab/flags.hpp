// A command's arguments. Each flag is taken by the code that uses it, and finish() refuses the
// rest.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rung/core/settings.hpp"
#include "rung/host/error.hpp"

namespace rung::lab {

// Wrong usage, for exit status 2.
class UsageError : public host::Error {
 public:
  using host::Error::Error;
};

// The settings of a config, with their values.
struct Settings final : SettingList {
  void add(const Setting& setting, const Numbers& value) override {
    entries.emplace_back(setting, value);
  }
  std::vector<std::pair<Setting, Numbers>> entries;

  template <class Config>
  static Settings of(const Config& config) {
    Settings list;
    list.add_all(config);
    return list;
  }
};

// "learning_rate" as "--learning-rate".
std::string flag_name(std::string name);
// "; did you mean X?" for the nearest of `known`, or nothing if none is near.
std::string suggestion(const std::string& given, const std::set<std::string>& known);

// Numbers with commas or slashes between them. `what` names them in messages.
Numbers parse_numbers(const std::string& text, const std::string& what);
// The same within the setting's range, or one of its choices.
NamedValue parse_setting(const Setting& setting, const std::string& text);
std::uint64_t parse_count(const std::string& text, const std::string& what, std::uint64_t low,
                          std::uint64_t high);

class Flags {
 public:
  explicit Flags(const std::vector<std::string>& arguments);

  const std::vector<std::string>& files() const { return files_; }
  std::optional<std::string> text(const std::string& name);
  std::string required(const std::string& name);
  std::optional<std::uint64_t> count(const std::string& name, std::uint64_t low,
                                     std::uint64_t high);
  bool toggle(const std::string& name) { return text(name).has_value(); }

  // Those of the settings that have a flag.
  std::vector<NamedValue> values(const Settings& settings);
  template <class Config>
  void apply(Config& config) {
    for (const NamedValue& value : values(Settings::of(config)))
      host::check(set_setting(config, value));
  }

  void finish(std::size_t fewest_files = 0, std::size_t most_files = 0) const;

 private:
  std::map<std::string, std::string> given_;
  std::set<std::string> asked_;
  std::vector<std::string> files_;
};

}  // namespace rung::lab
