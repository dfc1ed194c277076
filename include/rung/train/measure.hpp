// How good a student is now, by a problem's own measure.
#pragma once

#include "rung/train/problem.hpp"
#include "rung/train/student.hpp"

namespace rung {

// Where the aim is many tasks, these many stand for them. They are the same at every measure.
inline constexpr int kSpreadPoints = 32;      // In a box, as a Latin hypercube.
inline constexpr int kMostSpreadTasks = 256;  // In a finite space, evenly spaced.

Status check_measure(const Problem& problem, const TaskSpace& space);

Status score_task(const Measure& measure, Student& student, const Task& task, Rng& rng,
                  float& result);
// The teacher gives the task space and, as it is now, the aim.
Status score_problem(const Problem& problem, const Teacher& teacher, Student& student, Rng& rng,
                     float& result);

}  // namespace rung
