// The settings of meta-training. The defaults serve every problem in docs/.
#pragma once

#include <optional>

#include "rung/core/settings.hpp"
#include "rung/teach/model.hpp"
#include "rung/train/lifetime.hpp"

namespace rung {

struct MetaConfig {
  Method method = Method::mmacl;
  std::uint64_t seed = 0;
  // Each lifetime's target is `target`, or else one of `targets`, or else any task. With
  // `without_target`, for mmacl, the lifetimes are measured on a test set instead.
  std::optional<Task> target;
  Numbers targets;
  bool without_target = false;

  int lifetimes = 150;
  int generation_lifetimes = 10;
  int replay_megabytes = 32;
  int units = kDefaultModelUnits;
  float fit_learning_rate = 3e-3F;
  float fit_epochs = 8.0F;

  // For mmacl-paper.
  Context context = Context::losses;
  int hold_updates = 4;
  int validation_tasks = 4;
  int validation_episodes = 8;
  float exploration = 0.2F;

  // For mmacl.
  RuleInputs rule_inputs = RuleInputs::predictions;
  float rule_noise = 0.5F;
  int imagined_rounds = 60;
  float caution = 25.0F;
  int live_after = 300;
  int live_pairs = 64;
  float live_rate = 0.05F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"targets", 0, kMaxTasks,
                  "tasks that targets are drawn from; repeat one to favour it"},
          targets);
    visit(Setting{"lifetimes", 1, kMaxCount, "lifetimes in all"}, lifetimes);
    visit(Setting{"generation_lifetimes", 1, 65536,
                  "fewest lifetimes between two updates of the model"},
          generation_lifetimes);
    visit(Setting{"replay_megabytes", 1, 4096, "most memory for past lifetimes"}, replay_megabytes);
    visit(Setting{"context", 0, 2, "mmacl-paper: what the model knows of the learner",
                  "none|losses|trajectories"},
          context);
    visit(Setting{"units", 2, kMaxModelUnits, "size of the model's LSTM"}, units);
    visit(Setting{"fit_learning_rate", 0, 1, "Adam's step size for the model"}, fit_learning_rate);
    visit(Setting{"fit_epochs", 0, 1000, "passes over the replay buffer in each generation"},
          fit_epochs);
    visit(Setting{"hold_updates", 1, kLongestModelHold,
                  "mmacl-paper: updates on each chosen task, k"},
          hold_updates);
    visit(Setting{"validation_tasks", 1, Validation::kMostTasks,
                  "mmacl-paper: tasks tried around each hold"},
          validation_tasks);
    visit(Setting{"validation_episodes", 1, 1024, "mmacl-paper: episodes in each such try"},
          validation_episodes);
    visit(Setting{"exploration", 0, 1, "mmacl-paper: probability of an exploring choice"},
          exploration);
    visit(Setting{"rule_noise", 0, 10, "mmacl: sd of the noise that lifetimes explore rules with"},
          rule_noise);
    visit(Setting{"imagined_rounds", 0, 100000,
                  "mmacl: rounds of imagined lifetimes in each generation"},
          imagined_rounds);
    visit(Setting{"caution", 1e-3F, 1000,
                  "mmacl: solved lifetimes for each factor e that a rule may move"},
          caution);
    visit(
        Setting{"live_after", 0, kMaxCount, "mmacl: lifetimes after which real ones tune the rule"},
        live_after);
    visit(
        Setting{"rule_inputs", 0, 2, "mmacl: what the rule reads", "predictions|rates|rates-alone"},
        rule_inputs);
    visit(Setting{"live_pairs", 1, 32768, "mmacl: mirrored pairs in each step of that tuning"},
          live_pairs);
    visit(Setting{"live_rate", 0, 10, "mmacl: step size of that tuning"}, live_rate);
  }

  constexpr ModelShape model_shape(const SpaceShape& space) const {
    return {method, space, context, units, hold_updates, rule_inputs};
  }
};

}  // namespace rung
