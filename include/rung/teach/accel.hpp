// `accel`: ACCEL (Parker-Holder et al., 2022). It is PLR whose new levels are mutations of
// replayed ones, so that levels evolve at the edge of what the learner can do. What a mutation
// will give cannot be known, so probabilities() shows new levels as uniform.
#pragma once

#include "rung/teach/plr.hpp"

namespace rung {

// Changes a level in place. A result outside the space, or ruled out, is replaced by a random one.
struct Mutation {
  void* context = nullptr;
  void (*apply)(void* context, Task& level, Rng& rng) = nullptr;
};

struct AccelConfig : PlrConfig {
  // By default a Gaussian step: in the box, to the nearest other instance, or along the indices.
  Mutation mutation;
  float mutation_sd = 0.1F;
  float mutation_probability = 0.9F;

  AccelConfig() { score = LevelScore::positive; }

  template <class Visit>
  void settings(Visit&& visit) {
    PlrConfig::settings(visit);
    visit(Setting{"mutation_sd", 0, 10, "of the default mutation, as a share of the bounds"},
          mutation_sd);
    visit(Setting{"mutation_probability", 0, 1, "that a new level is a mutation, not random"},
          mutation_probability);
  }
};

class AccelCore : public PlrCore {
 public:
  static constexpr TeacherTraits kTraits{"accel", kAnySpace, kNeedsScores, 256};
  using Config = AccelConfig;

 protected:
  ~AccelCore() = default;
  void start(const Config& config, const Buffers& buffers);
  Lesson new_level(Rng& rng) const override;

 private:
  void step_at_random(Task& level, Rng& rng) const;

  Mutation mutation_;
  float mutation_sd_ = 0.0F;
  float mutation_probability_ = 0.0F;
};

template <class Space, int Levels = AccelCore::kTraits.default_capacity>
using Accel = Owning<AccelCore, Space, Levels>;

}  // namespace rung
