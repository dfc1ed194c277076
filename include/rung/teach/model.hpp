// A meta-trained model: a shape and one flat array of floats, which can stay in flash.
//
// The array holds the weights and then their frame: the constants that they were tuned with, and
// the bounds and instances of the tasks that they were made for. So whatever carries the array (a
// file, an exported header, the C API) carries all that gives the weights their meaning. Models
// of format version 1 end before the frame.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/settings.hpp"
#include "rung/core/variant.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

// The kinds of model.
enum class Method : std::uint8_t { mmacl, mmacl_paper, general };

// What the paper's model knows of the learner.
enum class Context : std::uint8_t { none, losses, trajectories };

// What mmacl's rule reads: the model's predictions and the running success rates; the rates only;
// or the rates only, without learnability to start from. The last two are there to compare with.
enum class RuleInputs : std::uint8_t { predictions, rates, rates_alone };

inline constexpr int kDefaultModelUnits = 32;
inline constexpr int kMaxModelUnits = 256;
inline constexpr int kLongestModelTick = 1 << 24;
inline constexpr int kLongestModelHold = 64;

inline constexpr Setting kUnitsSetting{"units", 2, kMaxModelUnits, "size of the model's LSTM"};
inline constexpr Setting kRuleInputsSetting{"rule_inputs", 0, 2, "what the rule reads",
                                            "predictions|rates|rates-alone"};
inline constexpr Setting kContextSetting{"context", 0, 2, "what the model knows of the learner",
                                         "none|losses|trajectories"};
inline constexpr Setting kModelHoldSetting{"hold_updates", 1, kLongestModelHold,
                                           "updates on each chosen task, the paper's k"};

// A shape of any kind as plain numbers, which is how the C API, exported headers and files
// give it.
struct FlatShape {
  Method method = Method::mmacl;
  SpaceShape space;
  Context context = Context::losses;
  int units = kDefaultModelUnits;
  int period = 4;
  RuleInputs rule_inputs = RuleInputs::predictions;

  // Files store these by name.
  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"kind", 0, 2, "of model", "outcomes|progress|general"}, method);
    visit(Setting{"space", 0, 2, "that it was made for", "discrete|box|instances"}, space.kind);
    visit(Setting{"tasks", 0, kMaxTasks, "in that space"}, space.tasks);
    visit(Setting{"dimensions", 0, kMaxTaskDims, "of that space"}, space.dims);
    visit(kContextSetting, context);
    visit(kUnitsSetting, units);
    visit(Setting{"period", 1, kLongestModelTick, "a tick's episodes or a hold's updates"}, period);
    visit(kRuleInputsSetting, rule_inputs);
  }
};

// How the array of a kind of model is divided.
struct ModelSize {
  int weights = 0;
  int constants = 0;
  int dims = 0;
  int instances = 0;  // Those that the weights know by number, and not by context.

  constexpr int with_frame() const { return weights + constants + (2 + instances) * dims; }
};

// The shape of mmacl's model of outcomes, which outcome_model.hpp describes.
struct OutcomeShape {
  static constexpr const char* kTeacher = "mmacl";

  SpaceShape space;
  int units = kDefaultModelUnits;
  int tick_episodes = 4;
  RuleInputs rule_inputs = RuleInputs::predictions;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(kUnitsSetting, units);
    visit(Setting{"tick_episodes", 1, kLongestModelTick, "episodes between two steps of the LSTM"},
          tick_episodes);
    visit(kRuleInputsSetting, rule_inputs);
  }
  constexpr FlatShape flat() const {
    return {Method::mmacl, space, Context::losses, units, tick_episodes, rule_inputs};
  }
  ModelSize size() const;
  // Whether the weights have the same layout for that space.
  bool fits(const SpaceShape& other) const;
};

// The shape of the paper's model of progress, which progress_model.hpp describes.
struct ProgressShape {
  static constexpr const char* kTeacher = "mmacl-paper";

  SpaceShape space;
  int units = kDefaultModelUnits;
  int hold_updates = 4;
  Context context = Context::losses;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(kUnitsSetting, units);
    visit(kModelHoldSetting, hold_updates);
    visit(kContextSetting, context);
  }
  constexpr FlatShape flat() const {
    return {Method::mmacl_paper, space, context, units, hold_updates};
  }
  ModelSize size() const;
  bool fits(const SpaceShape& other) const;
};

// The shape of mmacl's general model, which scorer.hpp describes, and of models that are
// specialised from it. After the scorer's weights, those hold a survey of the tasks that they were
// made for.
struct GeneralShape {
  static constexpr const char* kTeacher = "mmacl";
  static constexpr int units = 0;  // It has no LSTM.

  // A single task has nothing to survey, so that shape stands for any space.
  SpaceShape space{SpaceKind::discrete, 1, 0};

  template <class Visit>
  void settings(Visit&& /*visit*/) {}
  constexpr FlatShape flat() const { return {Method::general, space}; }
  constexpr bool surveyed() const { return space.tasks != 1; }
  ModelSize size() const;
  bool fits(const SpaceShape& other) const;
};

// The shape of a model of any one kind.
class ModelShape {
 public:
  constexpr ModelShape() = default;
  constexpr ModelShape(const OutcomeShape& shape) : kind_(shape) {}
  constexpr ModelShape(const ProgressShape& shape) : kind_(shape) {}
  constexpr ModelShape(const GeneralShape& shape) : kind_(shape) {}
  // From the members of a FlatShape.
  constexpr ModelShape(Method method, const SpaceShape& space, Context context = Context::losses,
                       int units = kDefaultModelUnits, int period = 4,
                       RuleInputs rule_inputs = RuleInputs::predictions)
      : kind_(method == Method::general ? Kind(GeneralShape{space})
              : method == Method::mmacl ? Kind(OutcomeShape{space, units, period, rule_inputs})
                                        : Kind(ProgressShape{space, units, period, context})) {}

  // Null if it is of another kind.
  template <class Shape>
  constexpr const Shape* as() const {
    return std::get_if<Shape>(&kind_);
  }
  FlatShape flat() const;
  const char* teacher() const;
  SpaceShape space() const { return flat().space; }
  int units() const { return flat().units; }
  ModelSize size() const;
  int weight_count() const { return size().weights; }

  template <class Visit>
  void settings(Visit&& visit) {
    detail::visit([&](auto& shape) { shape.settings(visit); }, kind_);
  }
  Status check() const;
  // Lists the sizes as stored values, for files that describe themselves.
  void fields(Archive& archive);

 private:
  using Kind = std::variant<OutcomeShape, ProgressShape, GeneralShape>;
  Kind kind_;
};

struct Model {
  ModelShape shape;
  Span<const float> weights;  // With their frame.

  // The parts of the frame, all empty for a model without one.
  struct Frame {
    Span<const float> constants, low, high, instances;
  };
  Frame frame() const;
  // `space` with the bounds that the model scales contexts by.
  TaskSpace scale_of(TaskSpace space) const;

  Status check() const;
  // Refuses a model that is missing, broken, of another kind than `Shape`, or made for other tasks.
  template <class Shape>
  static Status check_use(const Model* model, const TaskSpace& space, int most_units) {
    RUNG_TRY(require(model != nullptr, Code::missing, "the teacher's model"));
    const Shape* shape = model->shape.as<Shape>();
    RUNG_TRY(require(shape != nullptr, Code::unsupported, "a model made for another teacher"));
    RUNG_TRY(model->check());
    RUNG_TRY(require(shape->fits(space), Code::unsupported, "a model made for another task space"));
    RUNG_TRY(model->check_frame(space));
    return require(shape->units <= most_units, Code::too_small,
                   "the teacher's capacity for this model's units");
  }
  // Ties a checkpoint to this model, since a teacher's state means nothing under another.
  // Keep checksum() for it, which takes a pass over the weights.
  void identify(Archive& archive, std::uint32_t own_checksum) const;
  std::uint32_t checksum() const { return checksum_of(weights); }

 private:
  Status check_frame(const TaskSpace& space) const;
};

// The general model that ships with rung. It teaches any problem.
Model general_model();

// Fills in the frame at the end of `floats`. `space` must have its bounds.
void write_frame(const ModelSize& size, Span<const float> constants, const TaskSpace& space,
                 Span<float> floats);

// Adds `scale` times a normal draw to each weight. The same seed gives the same draws.
void add_noise(Span<float> weights, float scale, std::uint64_t seed);

}  // namespace rung
