// Meta-training in one call, with the lifetimes spread over the cores.
//
//   rung::host::Stored stored = rung::host::meta_train(rung::host::simulator<Robot>(), problem,
//   config).stored; rung::host::write_stored("robot.rung", stored);
#pragma once

#include "rung/host/simulation.hpp"
#include "rung/host/stored.hpp"
#include "rung/meta/meta_trainer.hpp"

namespace rung::host {

struct MetaOptions {
  int threads = 0;  // 0 takes all cores. The result does not depend on it.
  // For mmacl-paper: further lifetimes on which its predictions are tested.
  int held_out_lifetimes = 0;
  // Called with the lifetimes done, from any thread but one at a time. Returning false stops the
  // run after saving it.
  std::function<bool(int done)> on_progress;
  // Receives the run's state at intervals, and when it stops or ends.
  std::function<void(Stored& checkpoint)> save;
  double save_every_seconds = 60.0;
  const Stored* resume = nullptr;
};

struct MetaResult {
  Stored stored;
  bool complete = false;
  // Root mean squared errors of predicted progress on the held-out lifetimes: of the model, of
  // the same model fitted without history, and of always predicting none.
  double error = 0.0;
  double error_without_history = 0.0;
  double error_of_zero = 0.0;
};

// `config` says how targets are chosen; the problem's own target is not used.
MetaResult meta_train(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
                      const MetaOptions& options = {});

// Runs the lifetime that a meta-trainer asked for, under `model`.
void run_assignment(const Simulator& simulator, Problem problem, const Model& model,
                    const Assignment& assignment, Recorder& recorder);

class HeapMetaTrainer : public MetaTrainer {
 public:
  HeapMetaTrainer(const MetaConfig& config, const TaskSpace& space);
  // The model as a file's contents.
  Stored stored() const;

 private:
  HeapMemory memory_;
};

// Fits a model to logs. `note` hears of files that were cut short.
Stored fit_logs(std::vector<std::string> paths, MetaConfig config, int threads,
                const std::function<void(const std::string&)>& note);

}  // namespace rung::host
