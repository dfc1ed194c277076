// The environments that the command knows.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rung/host/simulation.hpp"

namespace rung::lab {

struct InstanceSet {
  std::string name;
  std::vector<float> train;
  std::vector<float> test;
};

struct Environment {
  std::string name;
  std::string summary;
  Problem problem;
  host::Simulator simulator;
  std::vector<std::string> context_names{};
  std::vector<InstanceSet> sets{};  // The first is the default.
  // What a teacher must be told about this environment, by the teacher's name.
  std::map<std::string, std::vector<NamedValue>> teacher_settings{};
  Numbers meta_targets{};
};

const std::vector<Environment>& environments();
// The bytes of the model file that ships for this environment and teacher, or none.
std::string_view built_in_model(const std::string& environment, const std::string& teacher);

}  // namespace rung::lab
