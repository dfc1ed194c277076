// What the examples do with a failure: say it, and stop.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "rung/core/status.hpp"

inline void check(rung::Status status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s %s\n", status.subject(), status.problem());
  std::exit(1);
}
