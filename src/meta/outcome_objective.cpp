#include "rung/meta/outcome_objective.hpp"

#include <algorithm>

#include "rung/nn/operations.hpp"

namespace rung {
namespace {

constexpr int kWindowTicks = 64;
constexpr int kColumns = kWindowTicks * Window::kLanes;
// More would make imagined lifetimes slow, and their credit hard to assign.
constexpr int kMostTicks = 1250;

}  // namespace

FitSize OutcomeObjective::size(const OutcomeShape& shape) {
  const OutcomeModel model(shape);
  const int outputs = model.head.outputs();
  const TapeSize tape = model.entry.tape_size(kColumns) +
                        model.memory.tape_size(kWindowTicks, Window::kLanes) +
                        model.head.tape_size(kColumns) +
                        TapeSize::result(2 * outputs, kColumns) * 2 + TapeSize::result(1, 1) * 3;
  return {
      2 * model.groups, kWindowTicks, model.learned_weights(), model.memory.state_size(), 0, tape};
}

int OutcomeObjective::tick_episodes_for(const LifetimeRecord& record) {
  const int episodes = count_events(record.events, EventKind::episode);
  const int updates = count_events(record.events, EventKind::update);
  const int per_update = updates > 0 ? (episodes + updates / 2) / updates : 4;
  const int to_solve = count_events(record.until_solved(), EventKind::episode);
  return std::max({per_update, (to_solve + kMostTicks - 1) / kMostTicks, 1});
}

// Row 0 is the empty tick that every lifetime starts with.
Status OutcomeObjective::remember(const LifetimeRecord& record, const TaskSpace& space,
                                  Replay& replay) const {
  const Span<const Event> events = record.until_solved();
  const int episodes = count_events(events, EventKind::episode);
  const int per_tick = layout_.shape.tick_episodes;
  const int ticks = (episodes + per_tick - 1) / per_tick;
  RUNG_TRY(require(episodes > 0, Code::missing, "a training episode in a lifetime"));
  RUNG_TRY(require(ticks < replay.row_capacity(), Code::too_small, "replay_megabytes"));
  const TaskGroups groups = record.groups(space);
  const Replay::Entry& entry = replay.add({0, ticks + 1, groups.rule(), record.solved()});
  int seen = 0;
  for (const Event& event : events) {
    if (event.kind != EventKind::episode) continue;
    const int outcome = layout_.outcome(groups.group_of(event.task), event.success != 0);
    replay.row(entry, 1 + seen++ / per_tick)[outcome] += 1.0F;
  }
  for (int tick = 1; tick <= ticks; ++tick) layout_.to_shares(replay.row(entry, tick));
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

  const auto per_tick = static_cast<float>(layout_.shape.tick_episodes);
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
      happened(group, column) = per_tick * next[group];
      trials(group, column) = per_tick * (next[group] + next[groups + group]);
    }
  }
  const Var hidden = layout_.memory.forward(
      parameters, layout_.entry.forward(parameters, tape.constant(outcomes)), state);
  return logistic_error(layout_.head.forward(parameters, hidden), happened.flat(), trials.flat());
}

}  // namespace rung
