// One lifetime with its log and its checkpoints.
#pragma once

#include "rung/lab/experiment.hpp"

namespace rung::lab {

struct CheckpointOptions {
  std::string path;  // Empty for none. Without `resume`, an existing file is refused.
  bool resume = false;
  double every_seconds = 60.0;  // It is also saved at the end, and when the run is stopped.
};

// Hears how much is done, from 0 to 1. Returning false stops the run, after saving it.
using Progress = std::function<bool(double share_done)>;

// Thrown by a run that was stopped so.
class Interrupted : public host::Error {
 public:
  using host::Error::Error;
};

struct TrainOptions {
  std::uint64_t seed = 1;
  std::string log{};  // Empty for none.
  CheckpointOptions checkpoint{};
  Progress on_progress{};
  bool keep_last = false;  // Hand over the last policy, even if an earlier one is better.
};

struct Trained {
  LifetimeResult result;
  host::Stored file;  // With the best policy, for play(), export_header() or write_stored().
  float policy_score = 0.0F;
};

// Under the experiment's first teacher.
Trained train(const Experiment& experiment, const TrainOptions& options = {});

}  // namespace rung::lab
