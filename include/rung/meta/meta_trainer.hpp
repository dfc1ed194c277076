// Meta-training, as ask and tell: the caller runs the lifetimes, on any learner, thread or machine.
//
//   while (!meta.finished()) {
//     for (int i = 0; i < meta.generation_size(); ++i) {   // All under meta.model().
//       const Assignment assignment = meta.ask(i);
//       status = meta.tell(run_my_lifetime(assignment));   // In this order.
//     }
//     status = meta.update();
//   }
//
// To learn from logs alone, tell every record and update a few times. host/meta_training.hpp does
// all of this in one call.
#pragma once

#include "rung/meta/imagination.hpp"
#include "rung/meta/meta_config.hpp"
#include "rung/meta/outcome_objective.hpp"
#include "rung/meta/progress_objective.hpp"

namespace rung {

// One lifetime to run. The teacher takes the seed, the target and the exploration.
struct Assignment {
  std::uint64_t seed = 0;  // Far above any that a comparison uses.
  std::optional<Task> target;
  float exploration = 0.0F;
  Validation validation;
  bool stop_when_solved = false;  // The model learns nothing from the rest.
};

// The assignment with that seed. A mirrored one explores with the opposite noise.
Assignment assign(const MetaConfig& config, const TaskSpace& space, std::uint64_t seed,
                  bool mirrored);

class MetaTrainer {
 public:
  MetaTrainer() = default;
  MetaTrainer(const MetaTrainer&) = delete;
  MetaTrainer& operator=(const MetaTrainer&) = delete;

  // The replay buffer is included.
  static Status measure(const MetaConfig& config, const TaskSpace& space, std::size_t& bytes);
  // The contexts of instances must outlive the trainer.
  Status init(const MetaConfig& config, const TaskSpace& space, Memory memory);

  bool finished() const { return lifetimes_ >= config_.lifetimes; }
  int generation_size() const;
  Assignment ask(int index) const;
  Status tell(const LifetimeRecord& record);
  // Ends the generation, and changes model().
  Status update(Workers& workers);
  Status update();

  const Model& model() const { return model_; }
  // Lifetimes in finished generations, in this one so far, and in the replay buffer.
  int lifetimes() const { return lifetimes_; }
  int told() const { return told_; }
  int remembered() const { return parts_.replay.lifetimes(); }
  const MetaConfig& config() const { return config_; }

  void fields(Archive& archive);

 private:
  struct Parts {
    Span<float> low, high;  // Of the contexts.
    Span<float> weights;    // Being trained.
    Span<float> published;
    Replay replay;
    SequenceFit fit;
    Imagination imagination;
    Span<float> live_gradient;
    Adam live_adam;

    void take(Arena& arena, const MetaConfig& config, const SpaceShape& space);
  };

  bool live() const { return config_.method == Method::mmacl && lifetimes_ >= config_.live_after; }
  void credit_noise(const LifetimeRecord& record);

  MetaConfig config_;
  TaskSpace space_;
  Parts parts_;
  Model model_;
  ModelShape shape_;
  Rng rng_;
  int lifetimes_ = 0;
  int told_ = 0;
  float twin_cost_ = 0.0F;
  bool initialised_ = false;
};

}  // namespace rung
