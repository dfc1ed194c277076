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
  RUNG_TRY(require(between(action.kinds, 0, kMaxWidth) &&
                       between(action.size, 1, kMaxWidth / std::max(action.kinds, 1)),
                   Code::out_of_range, "the action's size (1 to 4,096)"));
  bool widths_fit = between(layers.hidden.count, 1, kMaxLayers);
  for (int i = 0; widths_fit && i < layers.hidden.count; ++i) {
    widths_fit = between(layers.hidden.of[i], 1, kMaxWidth);
  }
  RUNG_TRY(require(widths_fit, Code::out_of_range, "hidden (1 to 6 layers of 1 to 4,096)"));
  return require(between(layers.lstm_units, 0, kMaxLstmUnits), Code::out_of_range, "lstm_units");
}

Status PolicyShape::check_same(const PolicyShape& other) const {
  const auto same = [](bool is_same, const char* part) {
    return require(is_same, Code::wrong_shape, part);
  };
  const Widths& hidden = other.layers.hidden;
  RUNG_TRY(same(observation == other.observation, "the policy's observation"));
  RUNG_TRY(same(action == other.action, "the policy's action"));
  RUNG_TRY(same(layers.hidden.count == hidden.count && layers.hidden.of == hidden.of,
                "the policy's list of hidden layers"));
  RUNG_TRY(same(layers.activation == other.layers.activation, "the policy's activation"));
  RUNG_TRY(same(layers.lstm_units == other.layers.lstm_units, "the policy's LSTM"));
  return same(has_value == other.has_value, "the policy's critic, shared or separate,");
}

void PolicyShape::depend_on(Archive& archive) const {
  std::uint32_t widths = 0;
  for (const int width : layers.hidden.of)
    widths = widths * 16777619U + static_cast<std::uint32_t>(width);
  archive.depends_on("the observation", observation.size << 9 | observation.kinds);
  archive.depends_on("the action", action.size << 13 | action.kinds);
  archive.depends_on("hidden", widths);
  archive.depends_on("activation", layers.activation);
  archive.depends_on("lstm_units", layers.lstm_units);
  archive.depends_on("shared_critic", has_value);
}

void PolicyShape::fields(Archive& archive) {
  archive.label("policy shape");
  for (Signal* signal : {&observation, &action}) {
    archive.field(signal->size, 0, kMaxInputs);
    archive.field(signal->kinds, 0, kMaxWidth);
  }
  archive.field(layers.hidden.count, 0, kMaxLayers);
  archive.array(layers.hidden.of, 0, kMaxWidth);
  archive.field(layers.activation, Activation::elu);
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
  RUNG_TRY(require(fits, Code::wrong_size, "the normaliser"));
  RUNG_TRY(normaliser.check());
  const int bounds = action_low.size();
  RUNG_TRY(require(action_high.size() == bounds && (bounds == 0 || bounds == shape.log_sd().size()),
                   Code::wrong_size, "the list of action bounds"));
  for (int i = 0; i < bounds; ++i) {
    RUNG_TRY(require(
        is_finite(action_low[i]) && is_finite(action_high[i]) && action_low[i] <= action_high[i],
        Code::out_of_range, "an action's bound"));
  }
  return require(all_usable(weights), Code::not_finite, "a value of the policy");
}

Status Normaliser::check() const {
  RUNG_TRY(require(variance.size() == mean.size(), Code::wrong_size, "the normaliser"));
  for (const float value : variance) {
    RUNG_TRY(
        require(is_within(value, 0.0F, 1e38F), Code::out_of_range, "the normaliser's variance"));
  }
  return require(all_usable(mean), Code::not_finite, "a value of the policy");
}

}  // namespace rung
