// A meta-trained model: a shape and one flat array of weights, which can stay in flash.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

enum class Method : std::uint8_t { mmacl, mmacl_paper };

constexpr const char* teacher_name(Method method) {
  return method == Method::mmacl ? "mmacl" : "mmacl-paper";
}

// What the paper's model knows of the learner.
enum class Context : std::uint8_t { none, losses, trajectories };

// What mmacl's rule reads: the model's predictions and the running success rates; the rates only;
// or the rates only, without learnability to start from. The last two are there to compare with.
enum class RuleInputs : std::uint8_t { predictions, rates, rates_alone };

inline constexpr int kDefaultModelUnits = 32;
inline constexpr int kMaxModelUnits = 256;
inline constexpr int kLongestModelPeriod = 1 << 24;
// For mmacl-paper, whose start runs the LSTM through one whole hold.
inline constexpr int kLongestModelHold = 64;

struct ModelShape {
  Method method = Method::mmacl;
  SpaceShape space;
  Context context = Context::losses;
  int units = kDefaultModelUnits;  // Of the LSTM. The other layers follow from it.
  // For mmacl, the episodes between two steps of the LSTM. For the paper's model, the updates
  // that a task is held for.
  int period = 4;
  RuleInputs rule_inputs = RuleInputs::predictions;

  Status check() const;
  int weight_count() const;
  // Lists the sizes as stored values, for files that describe themselves.
  void fields(Archive& archive);
};

struct Model {
  ModelShape shape;
  Span<const float> weights;

  Status check() const;
  // Refuses a model that is missing, broken, or made for another teacher or task space.
  static Status check_use(const Model* model, Method method, const SpaceShape& space,
                          int most_units);
  // Ties a checkpoint to this model, since a teacher's state means nothing under another.
  void identify(Archive& archive) const;
};

}  // namespace rung
