// What the suite measures teachers on: the families, and three benchmarks as held-out problems.
#pragma once

#include <string>

#include "../family.hpp"

namespace rung::suite {

struct Subject {
  std::string name;
  bool held_out;
  bool as_instances;  // In place of its own form.
  // A benchmark's problem is the same for every seed, and has no disguise.
  std::function<DrawnProblem(std::uint64_t seed)> draw;
};

// The held-out ones come first.
std::vector<Subject> all_subjects();
// Those whose tasks have contexts, each as instances with a separate test set.
std::vector<Subject> instance_subjects();

}  // namespace rung::suite
