// A teacher as the suite runs it: on each problem in a form that the teacher can work with.
#pragma once

#include "results.hpp"
#include "rung/lab/experiment.hpp"
#include "subject.hpp"

namespace rung::suite {

// A teacher for finite spaces meets a box as this many instances.
inline constexpr int kDrawnInstances = 64;

// Every teacher of the library, and the families' own schedules.
std::vector<std::string> all_contestants();

// Changes what the teacher is offered and aims at, as it needs, but never what is measured.
void fit_to_teacher(lab::Setup& setup, const TeacherTraits& traits, std::uint64_t seed);

class Contestant {
 public:
  // `label` is "schedule", or a teacher as `rung compare` takes it. Refuses an unknown teacher or
  // setting, and a model file that cannot be read.
  explicit Contestant(std::string label);

  const std::string& label() const { return label_; }
  RunName run_name(const Subject& subject, std::uint64_t seed) const {
    return {label_, model_checksum_, subject.name + (subject.as_instances ? "/instances" : ""),
            seed};
  }
  // One lifetime. It may be called from many threads.
  Outcome run(const Subject& subject, std::uint64_t seed) const;

 private:
  std::string label_;
  lab::Entrant entrant_;
  std::uint32_t model_checksum_ = 0;
};

}  // namespace rung::suite
