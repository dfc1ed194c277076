// Messages for a name that is not known.
#pragma once

#include <set>
#include <string>

#include "rung/lab/experiment.hpp"

namespace rung::lab {

// "; did you mean X?" for the nearest of `known`, or nothing if none is near.
std::string suggestion(const std::string& given, const std::set<std::string>& known);

// `what` is the kind of thing, such as "teacher".
[[noreturn]] void refuse_name(const std::string& what, const std::string& name,
                              const std::set<std::string>& known);

template <class Value>
const Value& named(const std::string& what, const std::string& name,
                   const std::map<std::string, Value>& all) {
  if (const auto found = all.find(name); found != all.end()) return found->second;
  std::set<std::string> known;
  for (const auto& entry : all) known.insert(entry.first);
  refuse_name(what, name, known);
}

const TeacherKind& named_teacher(const Environment& environment, const std::string& name);

}  // namespace rung::lab
