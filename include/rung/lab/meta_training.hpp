// Making a teacher's model for one environment: from new lifetimes, or from logged ones.
//
//   const rung::lab::Experiment experiment(dock, {});
//   auto result = rung::lab::meta_train(experiment, rung::lab::meta_config(experiment, "mmacl"));
#pragma once

#include "rung/host/log_reader.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/lab/training.hpp"

namespace rung::lab {

// The teacher's default config, with the experiment's targets.
MetaConfig meta_config(const Experiment& experiment, const std::string& teacher,
                       MetaUse use = MetaUse::meta_train);

struct MetaTrainOptions {
  int threads = 0;  // 0 takes all cores. No result depends on it.
  std::optional<int> held_out_lifetimes{};
  CheckpointOptions checkpoint{};
  Progress on_progress{};
};

host::MetaResult meta_train(const Experiment& experiment, const MetaConfig& config,
                            const MetaTrainOptions& options = {});

struct CollectOptions {
  std::string log;
  // Above the seeds that comparisons start from, so that those stay held out.
  std::uint64_t first_seed = 1000000;
  int threads = 0;
  bool resume = false;  // Continue the log after its last whole lifetime, if it exists.
  Progress on_progress{};
};

// Logs lifetimes for fit(). If the experiment has a teacher, they explore around its model.
void collect(const Experiment& experiment, const MetaConfig& config, const CollectOptions& options);

// From the whole lifetimes. `note` hears of those that are left out, and of what the rest lack.
host::Stored fit(const host::Logs& logs, const MetaConfig& config, int threads = 0,
                 const std::function<void(const std::string&)>& note = {});

}  // namespace rung::lab
