// What the flags that several commands share add up to: an environment, its tasks and its learner,
// and teachers to run in it.
#pragma once

#include <deque>

#include "rung/lab/environment.hpp"
#include "rung/lab/flags.hpp"
#include "rung/host/stored.hpp"

namespace rung::lab {

inline constexpr std::uint64_t kLargestSeed = 1ULL << 53U;  // JSON holds any up to here exactly.

// A teacher, and the problem as it meets it.
struct Entrant {
  std::string label;
  host::TeacherChoice choice;
  Problem problem;
};

class Experiment {
 public:
  // Each of `teachers` is a name, perhaps with settings: "bandit:estimate=window".
  Experiment(Flags& flags, const std::vector<std::string>& teachers);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  const Environment& environment() const { return environment_; }
  // The problem for a teacher that works in `spaces`.
  Problem problem(const Spaces& spaces) const;
  // Takes the teacher's own flags, and loads its model.
  Entrant entrant(Flags& flags, const std::string& teacher);
  // The model that `path` names, or else the built-in one.
  const Model& model(const std::string& teacher, const std::optional<std::string>& path);

  bool target_given() const { return target_given_; }
  bool measures_target() const { return test_.empty(); }
  // What the score is of, for a heading.
  std::string measured() const { return measured_; }
  const std::vector<std::optional<std::string>>& files_read() const { return files_read_; }

 private:
  void read_learner(Flags& flags);
  void read_target(const std::string& text);
  void read_instances(Flags& flags, bool target_needed);
  std::vector<float> instances(const std::string& name, bool test) const;

  const Environment& environment_;
  Problem base_;
  bool target_given_ = false;
  bool prefers_instances_ = false;
  std::vector<float> train_;
  std::vector<float> test_;
  std::string measured_;
  std::set<std::string> teacher_names_;
  std::optional<std::string> shared_model_;
  std::vector<std::optional<std::string>> files_read_;
  std::deque<host::Stored> files_;
  std::deque<Model> models_;
};

const TeacherKind& teacher_kind(const std::string& name);
Settings settings_of(const TeacherKind& kind);
int read_threads(Flags& flags);

// Of all that a resumed run must share with the saved one.
std::uint32_t settings_checksum(const Problem& problem, const std::vector<NamedValue>& settings);

}  // namespace rung::lab
