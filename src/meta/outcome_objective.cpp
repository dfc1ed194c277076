#include "rung/meta/outcome_objective.hpp"

#include <algorithm>

#include "rung/nn/operations.hpp"

namespace rung {
namespace {

constexpr int kWindowTicks = 64;
constexpr int kColumns = kWindowTicks * Window::kLanes;
// More would make imagined lifetimes slow, and their credit hard to assign.
constexpr int kMostTicks = 1250;

int count_events(const LifetimeRecord& record, EventKind kind) {
  return static_cast<int>(std::count_if(record.events.begin(), record.events.end(),
                                        [&](const Event& event) { return event.kind == kind; }));
}

}  // namespace

int episodes_until_solved(const LifetimeRecord& record) {
  int episodes = 0;
  for (const Event& event : record.events) {
    if (event.kind == EventKind::solved) break;
    episodes += event.kind == EventKind::episode ? 1 : 0;
  }
  return episodes;
}

FitSize OutcomeObjective::size(const ModelShape& shape) {
  const OutcomeModel model(shape);
  const int outputs = model.head.outputs();
  const TapeSize tape = model.entry.tape_size(kColumns) +
                        model.memory.tape_size(kWindowTicks, Window::kLanes) +
                        model.head.tape_size(kColumns) +
                        TapeSize::result(2 * outputs, kColumns) * 2 + TapeSize::result(1, 1) * 3;
  return {
      2 * model.groups, kWindowTicks, model.learned_weights(), model.memory.state_size(), 0, tape};
}

int OutcomeObjective::period_for(const LifetimeRecord& record) {
  const int episodes = count_events(record, EventKind::episode);
  const int updates = count_events(record, EventKind::update);
  const int per_update = updates > 0 ? (episodes + updates / 2) / updates : 4;
  return std::max({per_update, (episodes_until_solved(record) + kMostTicks - 1) / kMostTicks, 1});
}

// Row 0 is the tick of zeros that every lifetime starts with.
Status OutcomeObjective::remember(const LifetimeRecord& record, const TaskSpace& space,
                                  Replay& replay) const {
  const int episodes = episodes_until_solved(record);
  const int period = layout_.shape.period;
  const int ticks = (episodes + period - 1) / period;
  RUNG_TRY(require(episodes > 0, Code::missing, "a training episode in a lifetime"));
  RUNG_TRY(require(ticks < replay.row_capacity(), Code::too_small, "replay_megabytes"));
  const TaskGroups groups = record.groups(space);
  const Replay::Entry& entry =
      replay.add({0, ticks + 1, groups.rule(), count_events(record, EventKind::solved) > 0});
  int seen = 0;
  for (const Event& event : record.events) {
    if (event.kind != EventKind::episode || seen == episodes) continue;
    const int group = groups.group_of(event.task);
    replay.row(entry, 1 + seen++ / period)[event.success != 0 ? group : layout_.groups + group] +=
        1.0F / static_cast<float>(period);
  }
  return {};
}

Var OutcomeObjective::loss(Tape& tape, const Parameters& parameters, const Window& window,
                           Matrix state, Span<int> /*indices*/) const {
  const int groups = layout_.groups;
  const int outputs = layout_.head.outputs();
  const Matrix outcomes{tape.scratch(2 * groups * kColumns), 2 * groups, kColumns};
  // How often each output's event happened, and how often it could have.
  const Matrix happened{tape.scratch(outputs * kColumns), outputs, kColumns};
  const Matrix trials{tape.scratch(outputs * kColumns), outputs, kColumns};
  if (!tape.status().ok()) return {&tape};
  for (const Matrix matrix : {outcomes, happened, trials}) matrix.flat().fill(0.0F);

  const auto period = static_cast<float>(layout_.shape.period);
  for (int column = 0; column < kColumns; ++column) {
    const int time = column / Window::kLanes;
    const int lane = column % Window::kLanes;
    const int rows_after = window.rows_after(time, lane);
    if (rows_after < 0) continue;
    outcomes.column(column).copy_from(window.row(time, lane));
    const Replay::Entry& lifetime = window.lifetime(lane);
    trials(groups + lifetime.rule, column) = 1.0F;
    happened(groups + lifetime.rule, column) = rows_after == 0 && lifetime.solved ? 1.0F : 0.0F;
    const Span<const float> next = window.row(time + 1, lane);
    for (int group = 0; group < groups && !next.empty(); ++group) {
      happened(group, column) = period * next[group];
      trials(group, column) = period * (next[group] + next[groups + group]);
    }
  }
  const Var hidden = layout_.memory.forward(
      parameters, layout_.entry.forward(parameters, tape.constant(outcomes)), state);
  return logistic_error(layout_.head.forward(parameters, hidden), happened.flat(), trials.flat());
}

}  // namespace rung
