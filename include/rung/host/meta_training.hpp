// Meta-training in one call, with the lifetimes spread over the cores.
//
//   auto result = rung::host::meta_train(rung::host::simulator<Robot>(), problem, config);
//   rung::host::write_stored("robot.rung", result.stored);
#pragma once

#include "rung/host/meta_check.hpp"
#include "rung/host/simulation.hpp"
#include "rung/host/stored.hpp"
#include "rung/meta/meta_trainer.hpp"

namespace rung::host {

// The teachers that have a model, and the default config of one of them for a use.
std::vector<std::string> meta_teachers();
MetaConfig meta_config(const std::string& teacher, MetaUse use = MetaUse::meta_train);
// The settings that a resumed run must share with its checkpoint, which holds their checksum. They
// are listed as rung 0.1 listed them, so that its checkpoints still match.
std::vector<NamedValue> version_1_settings(const MetaConfig& config);

struct MetaOptions {
  int threads = 0;  // 0 takes all cores. The result does not depend on it.
  // For mmacl: those of the config's lifetimes that compare the result with the general model, by
  // default a fifth, from 4 to 100. With 0, the result is handed back unchecked.
  // For mmacl-paper: further lifetimes on which its predictions are tested. By default 20, or as
  // many as it trained on if that is fewer.
  std::optional<int> held_out_lifetimes;
  // Called with the lifetimes done, from any thread but one at a time. Returning false stops the
  // run after saving it.
  std::function<bool(int done)> on_progress;
  // Receives the run's state at the start, at intervals, and when it stops or ends.
  std::function<void(Stored& checkpoint)> save;
  double save_every_seconds = 60.0;
  const Stored* resume = nullptr;
};

// Root mean squared errors of predicted progress on the held-out lifetimes.
struct PredictionErrors {
  double model = 0.0;
  double without_history = 0.0;  // Of the same model, fitted with no context.
  double zero = 0.0;             // Of always predicting none.
};

struct MetaResult {
  Stored stored;
  bool complete = false;
  std::optional<MetaCheck> check;          // For mmacl.
  std::optional<PredictionErrors> errors;  // For mmacl-paper.
};

// Unless `config` says how to choose targets, lifetimes aim at what the problem measures. If that
// is not one task and the method needs one, each draws its own. Throws if no lifetime gave anything
// to learn. For mmacl it gives the general model, unless held-out lifetimes favour the new one.
MetaResult meta_train(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
                      const MetaOptions& options = {});

// `config`, aimed as meta_train() aims it.
MetaConfig aimed_at(const Problem& problem, MetaConfig config);

// Runs the lifetime that a meta-trainer asked for, under `model`.
void run_assignment(const Simulator& simulator, Problem problem, const Model& model,
                    const Assignment& assignment, Recorder& recorder);

class HeapMetaTrainer : public MetaTrainer {
 public:
  HeapMetaTrainer(const MetaConfig& config, const TaskSpace& space);
  // The learned model as a file's contents.
  Stored stored() const;

 private:
  HeapMemory memory_;
};

// Runs lifetimes that explore as those of meta-training do, for a log. Threads may share it.
class Collector {
 public:
  // Without a model it takes the general one, or an untrained one if the method is not
  // specialising. What it is given must outlive it.
  Collector(const Simulator& simulator, const Problem& problem, const MetaConfig& config,
            const Model* model);

  Assignment assignment(std::uint64_t seed) const;
  void run(const Assignment& assignment, Recorder& recorder) const;
  // Whether its lifetimes have trajectory events.
  bool has_trajectories() const;

 private:
  const Simulator& simulator_;
  const Problem& problem_;
  HeapMetaTrainer untrained_;
  const Model& model_;
  bool trained_;
};

// Fits a model to lifetimes that have already been run. Their order changes the result.
class LifetimeFit {
 public:
  // The contexts of instances must outlive it.
  LifetimeFit(const MetaConfig& config, const TaskSpace& space);

  void add(const LifetimeRecord& record);
  // `note` hears of what the lifetimes lack, and of what was checked. It gives the general model
  // in place of a specialised one that predicts held-out lifetimes no better.
  Stored finish(int threads, const std::function<void(const std::string&)>& note);

 private:
  class SurveyCheck;

  // One for each method that the lifetimes may turn out to suit.
  std::optional<HeapMetaTrainer> by_sequences_;
  std::optional<HeapMetaTrainer> specialising_;
  std::shared_ptr<SurveyCheck> survey_check_;
  bool any_steps_ = false;
  bool any_success_ = false;
};

}  // namespace rung::host
