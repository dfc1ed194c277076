#include "rung/teach/progress_model.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

float logistic(float logit) { return 1.0F / (1.0F + std::exp(std::min(-logit, 80.0F))); }

Matrix column(Span<float> values) { return {values.data(), values.size(), 1}; }

}  // namespace

void ProgressModel::initialise(const TaskSpace& space, Span<float> weights, Rng& rng) const {
  weights.fill(0.0F);
  tasks.weights.fill_normal(weights, 1.0F, rng);
  entry.initialise(weights, rng);
  memory.initialise(weights, rng);
  head.initialise(weights, rng);
  write_frame(shape.size(), {}, space, weights);
}

void ProgressModel::encode_task(const TaskSpace& space, const Task& task, Span<float> code) const {
  if (discrete()) code[0] = static_cast<float>(task.index);
  for (int dim = 0; dim < space.dims; ++dim) {
    const float value =
        space.finite() ? space.contexts.row(task.index, space.dims)[dim] : task.context[dim];
    code[dim] = 2.0F * space.to_unit(dim, value) - 1.0F;
  }
}

std::array<float, 3> ProgressModel::compress(const Losses& losses) {
  const auto squeeze = [](float loss) {
    return std::copysign(std::log(1.0F + 1e5F * std::abs(loss)), loss);
  };
  return {squeeze(losses.policy), squeeze(losses.value), losses.entropy};
}

void ProgressModel::standardise(Span<const float> weights, Span<float> signal_values) const {
  const ConstMatrix scale = signal_scale.in(weights);
  for (int i = 0; i < signal_values.size(); ++i) {
    signal_values[i] = std::clamp((signal_values[i] - scale(0, i)) * scale(1, i), -8.0F, 8.0F);
  }
}

void ProgressModel::start(Span<const float> weights, Span<float> state, Span<float> scratch) const {
  static constexpr std::array<float, kMaxTaskDims> kZeros{};
  state.fill(0.0F);
  for (int step = 0; step < steps_per_hold(); ++step) {
    advance(weights, {kZeros.data(), code_size()}, {kZeros.data(), signals()}, state, scratch);
  }
}

void ProgressModel::advance(Span<const float> weights, Span<const float> code,
                            Span<const float> signal_values, Span<float> state,
                            Span<float> scratch) const {
  const Span<float> input = scratch.first(entry.inputs());
  embed(weights, code, input.first(kTaskWidth));
  input.slice(kTaskWidth, signals()).copy_from(signal_values);
  const Span<float> entered = scratch.slice(input.size(), entry.outputs());
  entry.forward(weights, column(input), column(entered));
  memory.step(weights, column(entered), column(state),
              scratch.slice(input.size() + entered.size(), memory.scratch_floats(1)));
}

Span<const float> ProgressModel::predict(Span<const float> weights, Span<const float> state,
                                         Span<const float> trained_code,
                                         Span<const float> validated_code,
                                         Span<float> scratch) const {
  const Span<float> input = scratch.first(shape.units + 2 * kTaskWidth);
  input.first(shape.units).copy_from(state.first(shape.units));
  embed(weights, trained_code, input.slice(shape.units, kTaskWidth));
  embed(weights, validated_code, input.slice(shape.units + kTaskWidth, kTaskWidth));
  return head.forward(weights, column(input), scratch.slice(input.size(), head.scratch_floats(1)))
      .flat();
}

float ProgressModel::progress(Span<const float> weights, Span<const float> outputs) const {
  const ConstMatrix range = return_range.in(weights);
  return (range(1, 0) - range(0, 0)) *
         (logistic(outputs[kLevel] + outputs[kChange]) - logistic(outputs[kLevel]));
}

void ProgressModel::embed(Span<const float> weights, Span<const float> code,
                          Span<float> out) const {
  if (discrete()) {
    out.copy_from(tasks.weights.in(weights).column(static_cast<int>(code[0])));
  } else {
    tasks.forward(weights, ConstMatrix{code.data(), code.size(), 1}, column(out));
  }
}

}  // namespace rung
