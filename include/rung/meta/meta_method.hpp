// A way of making a model from lifetimes. MetaTrainer counts the lifetimes, draws their seeds and
// targets, and checks their records, so a method holds only what it learns and how.
//
// To add one, derive from MetaMethod, and list its config in meta_config.hpp. The config has:
//
//   Shape, Trainer    its kind of model, and the class that derives from MetaMethod, which is
//                     built from (Arena&, config, SpaceShape) and must accept a counting arena
//   kNeedsTarget      whether every lifetime must have one
//   settings          (visit, use): the settings that it reads for that use
//   check             (lifetimes): refuses what ranges alone cannot judge
//   plan              (assignment, model, trained): says how a lifetime explores and validates
#pragma once

#include <optional>

#include "rung/meta/mirrored_search.hpp"
#include "rung/teach/model.hpp"
#include "rung/train/lifetime.hpp"
#include "rung/train/workers.hpp"

namespace rung {

// Running lifetimes and learning from them; only running them, for a log; or only learning.
enum class MetaUse : std::uint8_t { meta_train, collect, fit };

inline constexpr int kDefaultGeneration = 10;
inline constexpr Setting kGenerationSetting{"generation_lifetimes", 1, 65536,
                                            "fewest lifetimes between two updates of the model"};

// One lifetime to run. The teacher takes the seed, the target and the exploration.
struct Assignment {
  std::uint64_t seed = 0;  // Far above any that a comparison uses.
  std::optional<Task> target;
  float exploration = 0.0F;
  Validation validation;
  bool stop_when_solved = false;  // The model learns nothing from the rest.
  WeightNoise noise;              // What MetaTrainer::model_for() adds to the model.
};

// How far meta-training has come, in lifetimes.
struct MetaProgress {
  int done = 0;  // In finished generations.
  int told = 0;  // In this one.
  int total = 0;
  bool from_logs = false;  // The lifetimes were not asked for, and no more can be.

  bool ends_run() const { return done < total && done + told >= total; }
};

class MetaMethod {
 public:
  // `space` has its bounds, and lasts as long as the method.
  virtual void start(const TaskSpace& space, Rng& rng) = 0;
  // As it is now. Its shape changes only in update(), and the number of its floats never.
  virtual Model model() const = 0;

  // The lifetimes to run, from the start of this generation, before the model can improve.
  virtual int batch_size(const MetaProgress& progress) const = 0;
  // Whether lifetime `index` of this generation repeats the one before with the opposite noise.
  virtual bool mirrors(const MetaProgress& /*progress*/, int /*index*/) const { return false; }
  // Gives an assignment its noise, if the method is tuning weights on real lifetimes.
  virtual void vary(const MetaProgress& /*progress*/, Assignment& /*assignment*/) const {}
  // Applies that noise to a copy of the model's weights. Other threads call it during tell().
  virtual void perturb(const WeightNoise& noise, Span<float> weights) const {
    noise.add_to(weights);
  }

  // The record has been checked. If `asked` has noise, it is that assignment's record. A refusal
  // must change nothing.
  virtual Status tell(const Assignment& asked, const LifetimeRecord& record) = 0;
  virtual Status update(const MetaProgress& progress, Rng& rng, Workers& workers) = 0;
  // Refuses if the lifetimes so far leave nothing to learn.
  virtual Status check_evidence() const { return {}; }
  // The lifetimes that it still learns from.
  virtual int remembered() const = 0;

  virtual void fields(Archive& archive) = 0;
  // For the methods that rung 0.1 had: the rest of its list, after the trainer's own fields.
  struct Format1 {
    int period = 0;            // As the lifetimes told so far have set it.
    int published_period = 0;  // As of the last update.
    Span<float> published;     // The weights then, without a frame.
  };
  virtual void fields_of_format_1(Archive& /*archive*/, const Format1& /*stored*/) {}

 protected:
  ~MetaMethod() = default;
};

}  // namespace rung
