// An environment as experiments and the command know it. The built-in ones are made in this way
// too.
//
//   rung::lab::Environment dock = rung::lab::environment<Dock>("dock", dock_problem());
//   dock.task_names = {"touching", "near", ...};  // Every further field is optional.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rung/host/simulation.hpp"

namespace rung::lab {

// One problem, and the means to run it.
struct Setup {
  Problem problem;
  host::Simulator simulator;
  // What a teacher should be told about this problem, by the teacher's name. Each setting may rely
  // on those before it, so when a user gives one, those after it are dropped as well.
  std::map<std::string, std::vector<NamedValue>> teacher_settings{};
  // Keeps alive whatever the problem's spans point to.
  std::shared_ptr<const void> owner{};
};

// Contexts, a row each, to train on and to be measured on.
struct InstanceSet {
  std::string name;
  std::vector<float> train;
  std::vector<float> test{};  // If it is empty, the measure is on `train`.
};

// Two separate uniform draws of `count` instances each.
InstanceSet drawn_set(std::string name, const TaskSpace& box, int count, std::uint64_t seed);

struct Environment : Setup {
  std::string name;
  std::string summary;
  // Names for reports and instance files: of a context's values, and of discrete tasks.
  std::vector<std::string> dimension_names;
  std::vector<std::string> task_names;
  std::vector<InstanceSet> sets;           // For --instances. The first is the default.
  std::map<std::string, Task> targets;     // For --target NAME.
  std::map<std::string, Problem> presets;  // For --preset NAME, in place of `problem`.
  // The user's own teachers, from teacher_kind<Core>().
  std::vector<TeacherKind> teachers;
  std::string default_teacher = "mmacl";
  // The bytes of model files that were made for this environment, by the teacher's name.
  std::map<std::string, std::string_view> models;
  // Tasks that meta-training draws its targets from, in place of the problem's target.
  Numbers meta_targets;
  // Set in a family of problems, where each lifetime's seed draws its own. It is called from many
  // threads. The Setup above is then only an example.
  std::function<Setup(std::uint64_t seed)> draw;

  // The name given, or else "context_1" for dimension 0.
  std::string dimension_name(int dim) const;
  // The environment's own teacher of this name, or else the library's, or null.
  const TeacherKind* find_teacher(std::string_view teacher) const;
  std::vector<const TeacherKind*> all_teachers() const;
};

// From any simulator, such as one with a learner of the user's own.
Environment environment(std::string name, Setup setup);
Environment family(std::string name, std::function<Setup(std::uint64_t seed)> draw);

// The built-in PPO in the environments that `make` returns. It takes nothing, or the lifetime's
// seed. It is called from many threads, and its result is neither copied nor moved.
template <class Env, class Make>
Setup setup(const Problem& problem, Make make) {
  const auto from_seed = [make]([[maybe_unused]] std::uint64_t seed) -> Env {
    if constexpr (std::is_invocable_v<const Make&>) {
      return make();
    } else {
      return make(seed);
    }
  };
  return {problem, host::simulator_from<Env>(from_seed)};
}

template <class Env, class Make>
Environment environment(std::string name, const Problem& problem, Make make) {
  return environment(std::move(name), setup<Env>(problem, std::move(make)));
}

template <class Env>
Environment environment(std::string name, const Problem& problem) {
  return environment<Env>(std::move(name), problem, [] { return Env(); });
}

}  // namespace rung::lab
