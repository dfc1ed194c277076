// An environment, changes to its problem, and the teachers to run in it. It says what each
// teacher's lifetime is for any seed; compare(), train() and collect() run them.
//
//   const rung::lab::Experiment experiment(dock, {{"uniform"}, {"learnability"}});
//   rung::LifetimeResult result = experiment.plan(1, seed).run();
#pragma once

#include <optional>

#include "rung/host/stored.hpp"
#include "rung/lab/environment.hpp"

namespace rung::lab {

// A request that cannot be met as it is worded. The command then exits with status 2.
class UsageError : public host::Error {
 public:
  using host::Error::Error;
};

// As a model's name: the general model, in place of the environment's own.
inline constexpr const char* kGeneralModel = "general";

// Changes to the environment's problem. Each has a flag in the command.
struct Changes {
  std::string preset;
  std::vector<NamedValue> learner;  // Settings of PpoShape and PpoConfig.
  std::optional<Widths> hidden;
  std::optional<Budget> budget;
  bool stop_when_solved = false;
  std::optional<float> solved_score;
  std::optional<Task> target;
  // The name of one of the environment's sets, or of a file.
  std::string instances;
  std::string test_instances;
  // A file, or kGeneralModel, for those of the teachers that it suits.
  std::string model;
};

// One lifetime, in full.
struct Plan : Setup {
  host::TeacherChoice teacher;
  std::uint64_t seed = 0;
  // If set, it teaches in place of `teacher`. It serves one lifetime.
  std::shared_ptr<Teacher> made_teacher{};

  std::unique_ptr<host::Run> start(Recorder* recorder = nullptr) const;
  LifetimeResult run() const { return start()->finish(); }
};

struct Entrant {
  std::string teacher;
  std::vector<NamedValue> settings{};
  std::string label{};  // By default the teacher's name.
  std::string model{};  // A file or kGeneralModel. By default, the environment's own if it has one.
  int capacity = 0;     // 0 takes the teacher's default.
  // Has the last word on each lifetime, such as a schedule for the problem that its seed drew.
  std::function<void(Plan& plan)> adjust{};
};

class Experiment {
 public:
  // Reads the instance and model files, and refuses a teacher that cannot work on these tasks.
  Experiment(Environment environment, std::vector<Entrant> entrants, Changes changes = {});

  const Environment& environment() const { return environment_; }
  const Changes& changes() const { return changes_; }
  const std::vector<Entrant>& entrants() const { return entrants_; }
  // What the score is of, such as "task 0" or "100 test instances".
  std::string measured() const;

  // The problem as a teacher that works in `spaces` meets it.
  Setup setup(std::uint64_t seed, const Spaces& spaces = kAnySpace) const;
  // The result refers to this experiment's instances and models.
  Plan plan(int entrant, std::uint64_t seed) const;
  // Why the entrant cannot run, or nothing if it can.
  std::optional<std::string> obstacle(int entrant, std::uint64_t seed) const;

 private:
  struct LoadedModel {
    host::Stored file;
    Model model;
  };

  Setup changed_setup(std::uint64_t seed) const;
  void choose_tasks();
  std::vector<float> instances(const std::string& name, bool test) const;
  void check_spaces(const Entrant& entrant) const;
  void choose_models();
  std::shared_ptr<const LoadedModel> load_model(const std::string& name,
                                                const std::string& teacher) const;

  Environment environment_;
  std::vector<Entrant> entrants_;
  Changes changes_;
  std::vector<float> train_;
  std::vector<float> test_;
  bool prefers_instances_ = false;
  std::vector<std::shared_ptr<const LoadedModel>> models_;  // For each entrant, or null.
};

}  // namespace rung::lab
