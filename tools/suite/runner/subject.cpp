#include "subject.hpp"

#include "../../../docs/examples/dock.hpp"
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/four_room.hpp"
#include "rung/envs/point_mass.hpp"

namespace rung::suite {
namespace {

constexpr int kSetSize = 100;

// The budget is in steps, so that failing with short episodes costs as much as with long ones.
template <class Env>
Subject benchmark(const char* name, Problem problem, std::uint64_t steps) {
  problem.budget = {/*episodes=*/0, steps, /*stop_when_solved=*/true};
  return {name, true, false, [problem](std::uint64_t /*seed*/) {
            return DrawnProblem{problem, host::simulator<Env>(), nullptr};
          }};
}

Subject subject_of(const Family& family, bool held_out) {
  return {family.name, held_out, false,
          [&family](std::uint64_t seed) { return draw_problem(family, seed); }};
}

DrawnProblem draw_as_instances(const Family& family, std::uint64_t seed) {
  Rng rng(seed, Stream::user);
  Blueprint plan = family.draw(rng);
  if (plan.form != Form::instances) plan.count = kSetSize;
  plan.form = Form::instances;
  if (plan.goal == Goal::target) plan.goal = Goal::region;
  return draw_problem(std::move(plan), rng);
}

void add_instance_subjects(const std::vector<Family>& families, bool held_out,
                           std::vector<Subject>& subjects) {
  for (const Family& family : families) {
    Rng rng;
    if (family.draw(rng).dimensions.empty()) continue;
    subjects.push_back({family.name, held_out, /*as_instances=*/true,
                        [&family](std::uint64_t seed) { return draw_as_instances(family, seed); }});
  }
}

}  // namespace

std::vector<Subject> all_subjects() {
  std::vector<Subject> subjects;
  for (const Family& family : held_out_families()) subjects.push_back(subject_of(family, true));
  subjects.push_back(benchmark<FourRoom>("fourroom", four_room_problem(), 600000));
  subjects.push_back(benchmark<PointMass>("pointmass", point_mass_problem(), 307200));
  subjects.push_back(benchmark<Dock>("dock", dock_problem(), 320000));
  for (const Family& family : training_families()) subjects.push_back(subject_of(family, false));
  return subjects;
}

std::vector<Subject> instance_subjects() {
  std::vector<Subject> subjects;
  add_instance_subjects(held_out_families(), true, subjects);
  add_instance_subjects(training_families(), false, subjects);
  return subjects;
}

}  // namespace rung::suite
