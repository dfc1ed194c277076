// A command's arguments. Each flag is taken by the code that uses it, and finish() refuses the
// rest.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rung/lab/experiment.hpp"
#include "rung/lab/settings.hpp"

namespace rung::lab {

// "learning_rate" as "--learning-rate".
std::string flag_name(std::string name);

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

  std::optional<Numbers> values(const Setting& setting);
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

// A task as --target gives it: a name, a number or a context. `flag` is for messages.
Task parse_task(const std::string& text, const std::string& flag, const Environment& environment);
// The flags that change a problem, without --model and --stop-when-solved.
Changes read_changes(Flags& flags, const Environment& environment);
// Each of `teachers` is a name, perhaps with settings: "bandit:estimate=window". A setting that is
// a flag goes to every teacher that has it.
std::vector<Entrant> read_entrants(Flags& flags, const Environment& environment,
                                   const std::vector<std::string>& teachers);
int read_threads(Flags& flags);

}  // namespace rung::lab
