// Curricula that own several learners: poet and self-play. Each is a student made of students, and
// chooses their tasks itself. To run one, wrap the simulator, and give the lifetime its `kind` as
// the teacher, which only carries the name and the settings. lab::Experiment does both.
#pragma once

#include "rung/host/simulation.hpp"

namespace rung::host {

struct Driver {
  TeacherKind kind;
  // The settings' names must outlive the result. It throws if the environment does not suit.
  Simulator (*wrap)(Simulator learners, const std::vector<NamedValue>& settings);
};

Span<const Driver> drivers();
// Null if no driver has that name.
const Driver* find_driver(std::string_view name);

}  // namespace rung::host
