#include "rung/rl/policy.hpp"

#include "rung/core/finite.hpp"

namespace rung {
namespace {

// Together these keep every count of weights far below 2^31.
constexpr int kMaxWidth = 4096;
constexpr int kMaxInputs = 65536;
constexpr int kMaxLstmUnits = 1024;

bool between(int value, int low, int high) { return value >= low && value <= high; }

}  // namespace

Status PolicyShape::check() const {
  RUNG_TRY(require(between(observation.kinds, 0, 256) &&
                       between(observation.size, 1, kMaxInputs / std::max(observation.kinds, 1)),
                   Code::out_of_range, "the observation's size (1 to 65,536 inputs)"));
  RUNG_TRY(require(
      between(action.kinds, 0, kMaxWidth) && between(action.size, 1, discrete() ? 1 : kMaxWidth),
      Code::out_of_range, "the action's size (1 to 4,096)"));
  bool widths_fit = between(layers.hidden.count, 1, kMaxLayers);
  for (int i = 0; widths_fit && i < layers.hidden.count; ++i) {
    widths_fit = between(layers.hidden.of[i], 1, kMaxWidth);
  }
  RUNG_TRY(require(widths_fit, Code::out_of_range, "hidden (1 to 6 layers of 1 to 4,096)"));
  return require(between(layers.lstm_units, 0, kMaxLstmUnits), Code::out_of_range, "lstm_units");
}

void PolicyShape::fields(Archive& archive) {
  archive.label("policy shape");
  for (Signal* signal : {&observation, &action}) {
    archive.field(signal->size, 0, kMaxInputs);
    archive.field(signal->kinds, 0, kMaxWidth);
  }
  archive.field(layers.hidden.count, 0, kMaxLayers);
  archive.array(layers.hidden.of, 0, kMaxWidth);
  archive.field(layers.activation, Activation::tanh);
  archive.field(layers.lstm_units, 0, kMaxLstmUnits);
  archive.field(has_value);
}

Status Policy::check() const {
  RUNG_TRY(shape.check());
  RUNG_TRY(
      require(weights.size() == shape.weight_count(), Code::wrong_size, "the list of weights"));
  const int moments = normaliser.mean.size();
  const bool fits =
      moments == 0 || (shape.observation.kinds == 0 && moments == shape.observation.size);
  RUNG_TRY(
      require(fits && normaliser.variance.size() == moments, Code::wrong_size, "the normaliser"));
  for (const float variance : normaliser.variance) {
    RUNG_TRY(
        require(is_within(variance, 0.0F, 1e38F), Code::out_of_range, "the normaliser's variance"));
  }
  return require(all_usable(weights) && all_usable(normaliser.mean), Code::not_finite,
                 "a value of the policy");
}

}  // namespace rung
