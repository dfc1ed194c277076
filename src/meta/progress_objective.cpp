#include "rung/meta/progress_objective.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/finite.hpp"
#include "rung/nn/operations.hpp"

namespace rung {
namespace {

constexpr int kWindowHolds = 16;

// Where things are in a row.
struct RowLayout {
  int code, history, trained, count, validations, floats;

  RowLayout(const ProgressModel& model, int most_validations)
      : code(model.code_size()),
        history(code),
        trained(history + model.steps_per_hold() * model.signals()),
        count(trained + code),
        validations(count + 1),
        floats(validations + most_validations * (code + 2)) {}

  template <class T>
  Span<T> validation(Span<T> row, int index) const {
    return row.slice(validations + index * (code + 2), code + 2);
  }
};

// The event's signals, if they are those that the model reads.
bool signals_of(const ProgressModel& model, const Event& event, TrajectoryEncoding& values) {
  if (model.shape.context == Context::losses && event.kind == EventKind::update) {
    const std::array<float, 3> losses = ProgressModel::compress(event.losses);
    std::copy(losses.begin(), losses.end(), values.begin());
    return true;
  }
  std::copy_n(event.task.context.begin(), values.size(), values.begin());
  return model.shape.context == Context::trajectories && event.kind == EventKind::trajectory;
}

// Calls visit(events, validations) for each hold: its training, and the validations that end it.
template <class Visit>
void each_hold(const LifetimeRecord& record, Visit visit) {
  const Span<const Event> events = record.events;
  for (int first = 0, next = 0; next < events.size(); first = next) {
    while (next < events.size() && events[next].kind != EventKind::validation) ++next;
    const int trained = next;
    while (next < events.size() && events[next].kind == EventKind::validation) ++next;
    if (next > trained)
      visit(events.slice(first, trained - first), events.slice(trained, next - trained));
  }
}

// That of the hold's last episode: earlier ones may have begun under the hold before.
const Task* trained_task(Span<const Event> hold) {
  const Task* task = nullptr;
  for (const Event& event : hold) {
    if (event.kind == EventKind::episode) task = &event.task;
  }
  return task;
}

// Calls visit(step, signals), standardised, for each step of the LSTM in a hold.
template <class Visit>
void each_step(const ProgressModel& model, Span<const float> weights, Span<const Event> hold,
               Visit visit) {
  int step = 0;
  for (const Event& event : hold) {
    TrajectoryEncoding values{};
    if (!signals_of(model, event, values) || step == model.steps_per_hold()) continue;
    const Span<float> used(values.data(), model.signals());
    model.standardise(weights, used);
    visit(step++, used);
  }
}

Status count_holds(const ProgressModel& model, const LifetimeRecord& record, int& holds) {
  bool whole = true;
  bool trained = true;
  holds = 0;
  each_hold(record, [&](Span<const Event> hold, Span<const Event> /*validations*/) {
    TrajectoryEncoding unused{};
    const auto steps = std::count_if(hold.begin(), hold.end(), [&](const Event& event) {
      return signals_of(model, event, unused);
    });
    whole = whole && steps == model.steps_per_hold();
    trained = trained && trained_task(hold) != nullptr;
    ++holds;
  });
  RUNG_TRY(require(holds > 0, Code::missing, "a validation, which mmacl-paper learns from,"));
  RUNG_TRY(require(trained, Code::missing, "an episode between two validations"));
  return require(whole, Code::wrong_size,
                 "the run of updates or trajectories between two validations");
}

Matrix scratch_matrix(Tape& tape, int rows, int cols) {
  return {tape.scratch(rows * cols), rows, cols};
}

}  // namespace

FitSize ProgressObjective::size(const ProgressShape& shape, int validations) {
  const ProgressModel model(shape);
  const int steps = kWindowHolds * std::max(model.steps_per_hold(), 1);
  const int history = steps * Window::kLanes;
  const int samples = kWindowHolds * Window::kLanes * validations;
  const int widest = shape.units + 2 * ProgressModel::kTaskWidth + kMaxTaskDims;
  // Inputs, embeddings and joins are each no wider than `widest`.
  const TapeSize tape = model.entry.tape_size(history) +
                        model.memory.tape_size(steps, Window::kLanes) +
                        model.head.tape_size(samples) + TapeSize::result(widest, history) * 3 +
                        TapeSize::result(widest, samples) * 6 + TapeSize::result(1, samples) * 24;
  return {RowLayout(model, validations).floats,
          kWindowHolds,
          model.learned_weights(),
          model.memory.state_size(),
          history + 3 * samples,
          tape};
}

Status ProgressObjective::remember(const LifetimeRecord& record, const TaskSpace& space,
                                   Span<float> weights, Replay& replay) const {
  int holds = 0;
  RUNG_TRY(count_holds(layout_, record, holds));
  RUNG_TRY(require(holds <= replay.row_capacity(), Code::too_small, "replay_megabytes"));
  measure_scales(record, replay.lifetimes() == 0, weights);
  const Replay::Entry& entry = replay.add({0, holds});
  const RowLayout at(layout_, validations_);
  int index = 0;
  each_hold(record, [&](Span<const Event> hold, Span<const Event> validations) {
    const Span<float> row = replay.row(entry, index++);
    layout_.encode_task(space, *trained_task(hold), row.slice(at.trained, at.code));
    const int kept = std::min(validations.size(), validations_);
    row[at.count] = static_cast<float>(kept);
    for (int i = 0; i < kept; ++i) {
      const Span<float> place = at.validation(row, i);
      layout_.encode_task(space, validations[i].task, place.first(at.code));
      place[at.code] = validations[i].before;
      place[at.code + 1] = validations[i].value;
    }
    if (index == holds) return;
    const Span<float> next = replay.row(entry, index);
    next.first(at.code).copy_from(row.slice(at.trained, at.code));
    each_step(layout_, weights, hold, [&](int step, Span<const float> signals) {
      next.slice(at.history + step * signals.size(), signals.size()).copy_from(signals);
    });
  });
  return {};
}

// The first lifetime fixes the signals' scale, since the rows are stored scaled.
void ProgressObjective::measure_scales(const LifetimeRecord& record, bool first,
                                       Span<float> weights) const {
  const Matrix range = layout_.return_range.in(weights);
  const Matrix scale = layout_.signal_scale.in(weights);
  if (first) range(1, 0) = -(range(0, 0) = kMaxMagnitude);
  float count = 0.0F;
  for (const Event& event : record.events) {
    if (event.kind == EventKind::validation) {
      range(0, 0) = std::min({range(0, 0), event.before, event.value});
      range(1, 0) = std::max({range(1, 0), event.before, event.value});
    }
    TrajectoryEncoding values{};
    if (!first || !signals_of(layout_, event, values)) continue;
    count += 1.0F;
    for (int i = 0; i < scale.cols; ++i) {
      const float distance = values[i] - scale(0, i);
      scale(0, i) += distance / count;
      scale(1, i) += distance * (values[i] - scale(0, i));
    }
  }
  for (int i = 0; i < scale.cols && count > 0.0F; ++i)
    scale(1, i) = 1.0F / (std::sqrt(scale(1, i) / count) + 1e-3F);
}

Var ProgressObjective::embed(Tape& tape, const Parameters& parameters, Matrix codes,
                             Span<int> indices) const {
  if (!layout_.discrete()) return layout_.tasks.forward(parameters, tape.constant(codes));
  const auto last = static_cast<float>(layout_.tasks.inputs() - 1);
  for (int i = 0; i < codes.cols; ++i)
    indices[i] = static_cast<int>(std::clamp(codes(0, i), 0.0F, last));
  return take_columns(layout_.tasks.weights.on(tape, parameters), indices.first(codes.cols));
}

// The LSTM's output at every step of the window.
Var ProgressObjective::history(Tape& tape, const Parameters& parameters, const Window& window,
                               Matrix state, Span<int> indices) const {
  const RowLayout at(layout_, validations_);
  const int steps = layout_.steps_per_hold();
  const int columns = kWindowHolds * steps * Window::kLanes;
  const Matrix codes = scratch_matrix(tape, at.code, columns);
  const Matrix signals = scratch_matrix(tape, layout_.signals(), columns);
  if (!tape.status().ok()) return {&tape};
  codes.flat().fill(0.0F);
  signals.flat().fill(0.0F);
  for (int column = 0; column < columns; ++column) {
    const int step = column / Window::kLanes;
    const Span<const float> row = window.row(step / steps, column % Window::kLanes);
    if (row.empty()) continue;
    codes.column(column).copy_from(row.first(at.code));
    signals.column(column).copy_from(
        row.slice(at.history + step % steps * signals.rows, signals.rows));
  }
  const Var input = stack_rows(embed(tape, parameters, codes, indices), tape.constant(signals));
  return layout_.memory.forward(parameters, layout_.entry.forward(parameters, input), state);
}

Var ProgressObjective::loss(Tape& tape, const Parameters& parameters, const Window& window,
                            Matrix state, Span<int> indices) const {
  const RowLayout at(layout_, validations_);
  const int steps = layout_.steps_per_hold();
  const int most = kWindowHolds * Window::kLanes * validations_;
  Matrix trained = scratch_matrix(tape, at.code, most);
  Matrix validated = scratch_matrix(tape, at.code, most);
  float* before = tape.scratch(most);
  float* after = tape.scratch(most);
  float* gain = tape.scratch(most);
  if (!tape.status().ok()) return {&tape};

  const ConstMatrix range = layout_.return_range.in(parameters.values);
  const auto level = [&](float value) {
    return (value - range(0, 0)) / (range(1, 0) - range(0, 0) + 1e-12F);
  };
  int count = 0;
  for (int place = 0; place < kWindowHolds * Window::kLanes; ++place) {
    const int hold = place / Window::kLanes;
    const int lane = place % Window::kLanes;
    const Span<const float> row = window.row(hold, lane);
    for (int i = 0; i < validations_ && !row.empty() && static_cast<float>(i) < row[at.count];
         ++i, ++count) {
      const Span<const float> validation = at.validation(row, i);
      indices[count] = ((hold + 1) * steps - 1) * Window::kLanes + lane;
      trained.column(count).copy_from(row.slice(at.trained, at.code));
      validated.column(count).copy_from(validation.first(at.code));
      before[count] = level(validation[at.code]);
      after[count] = level(validation[at.code + 1]);
      gain[count] = after[count] - before[count];
    }
  }
  trained.cols = validated.cols = count;

  Var context;
  if (steps > 0) {
    const Span<int> spare = indices.slice(3 * most, indices.size() - 3 * most);
    context = take_columns(history(tape, parameters, window, state, spare), indices.first(count));
  } else {
    const Matrix nothing = scratch_matrix(tape, layout_.shape.units, count);
    if (nothing.data != nullptr) nothing.flat().fill(0.0F);
    context = tape.constant(nothing);
  }
  const Var tasks = stack_rows(embed(tape, parameters, trained, indices.row(1, most)),
                               embed(tape, parameters, validated, indices.row(2, most)));
  const Var outputs = layout_.head.forward(parameters, stack_rows(context, tasks));
  const Var first = take_rows(outputs, ProgressModel::kLevel, 1);
  const Var second = add(first, take_rows(outputs, ProgressModel::kChange, 1));
  const Var levels =
      add(logistic_error(first, {before, count}), logistic_error(second, {after, count}));
  // The two levels share most of their error, which this term is free of.
  constexpr float kGainWeight = 50.0F;
  return add(levels, scale(squared_error(subtract(sigmoid(second), sigmoid(first)), {gain, count}),
                           kGainWeight));
}

Status add_prediction_error(const Model& model, const TaskSpace& tasks,
                            const LifetimeRecord& record, PredictionError& error) {
  RUNG_TRY(tasks.check());
  Task low;
  Task high;
  RUNG_TRY(Model::check_use<ProgressShape>(&model, tasks, kMaxModelUnits));
  RUNG_TRY(record.check(tasks));
  const TaskSpace space = model.scale_of(
      tasks.with_own_bounds({low.context.data(), tasks.dims}, {high.context.data(), tasks.dims}));
  const ProgressModel layout(*model.shape.as<ProgressShape>());
  int holds = 0;
  RUNG_TRY(count_holds(layout, record, holds));
  constexpr ProgressModel kLargest({{}, kMaxModelUnits, 1, Context::trajectories});
  alignas(kAlignment) std::array<float, kLargest.scratch_floats()> scratch{};
  alignas(kAlignment) std::array<float, 2 * kMaxModelUnits> states{};
  std::array<float, 2 * kMaxTaskDims> codes{};
  const Span<float> state(states.data(), layout.memory.state_size());
  const Span<float> trained = Span<float>(codes).row(0, layout.code_size());
  const Span<float> validated = Span<float>(codes).row(1, layout.code_size());
  layout.start(model.weights, state, scratch);
  each_hold(record, [&](Span<const Event> hold, Span<const Event> validations) {
    layout.encode_task(space, *trained_task(hold), trained);
    for (const Event& validation : validations) {
      layout.encode_task(space, validation.task, validated);
      const float predicted = layout.progress(
          model.weights, layout.predict(model.weights, state, trained, validated, scratch));
      const float miss = predicted - (validation.value - validation.before);
      error.squares += miss * miss;
      ++error.count;
    }
    each_step(layout, model.weights, hold, [&](int /*step*/, Span<const float> signals) {
      layout.advance(model.weights, trained, signals, state, scratch);
    });
  });
  return {};
}

}  // namespace rung
