// The result of every lifetime that has been run, kept in a CSV file so that none is run twice.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "rung/host/files.hpp"

namespace rung::suite {

struct RunName {
  std::string teacher;      // With its settings, as it was asked for.
  std::uint32_t model = 0;  // The checksum of its model file, so that a new model is run anew.
  std::string family;
  std::uint64_t seed = 0;

  bool operator<(const RunName& other) const {
    return std::tie(teacher, model, family, seed) <
           std::tie(other.teacher, other.model, other.family, other.seed);
  }
};

enum class Ending : std::uint8_t { solved, unsolved, unfit };

struct Outcome {
  Ending ending = Ending::unfit;
  std::uint64_t steps = 0;    // Until it was solved, or else the budget.
  bool as_instances = false;  // The teacher met a box as instances.
  std::string obstacle{};     // Why the teacher does not fit.

  // An unsolved run costs twice its budget.
  double cost() const { return static_cast<double>(ending == Ending::solved ? steps : 2 * steps); }
};

class Results {
 public:
  // Reads the file, if there is one. A last row that was cut short is dropped.
  explicit Results(std::string path);

  // Null if that lifetime has not been run.
  const Outcome* find(const RunName& name) const;
  // It is on the disk when this returns.
  void add(const RunName& name, const Outcome& outcome);
  // The file keeps it until the next add().
  void forget(const RunName& name);

 private:
  std::string path_;
  std::map<RunName, Outcome> outcomes_;
  std::optional<host::GrowingFile> file_;  // Empty while the file must be written afresh.
};

}  // namespace rung::suite
