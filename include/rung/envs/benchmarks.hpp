// The learner, measure and budget that each environment's published results use.
// docs/environments.md explains them. The task space of a problem with contexts is the caller's
// to choose: its box is the default.
#pragma once

#include "rung/train/problem.hpp"

namespace rung {

Problem four_room_problem();
Problem cart_pole_problem();
Problem point_mass_problem();
Problem pendulum_problem();
Problem hypercube_problem();
Problem recall_problem();

// The workload that RLtools is timed on.
inline constexpr PpoShape kSpeedWorkloadShape = [] {
  PpoShape shape;
  shape.activation = Activation::relu;
  shape.environments = 4;
  shape.rollout_steps = 4096;
  shape.micro_batch = 128;
  shape.rollout_episodes = 32;  // Never reached: it only sizes the list of scores.
  return shape;
}();
Problem speed_workload_problem();

}  // namespace rung
