// The calls that fill a learner's rollout. While an update is due they touch nothing that learn()
// uses, which is what lets them interrupt it.
#include "rung/rl/ppo_core.hpp"

namespace rung {

Status PpoCore::check_environments(int first, int count) const {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the learner"));
  return require(first >= 0 && count >= 1 && count <= size_.environments - first,
                 Code::out_of_range, "the environment's number");
}

Status PpoCore::act(int first, ObservationBatch observations, void* actions,
                    const Restriction* restriction) {
  RUNG_TRY(check_environments(first, observations.count));
  RUNG_TRY(check_observations(size_.observation, observations));
  const bool collecting = !update_due();
  const bool measuring = collecting && normalising_ && config_.normalise_observations;
  decided_together_ = observations.count > 1 || (first > 0 && parts_.pending[first - 1] != kIdle);
  for (int i = 0; i < observations.count; ++i) {
    const int environment = first + i;
    if (parts_.pending[environment] != kIdle) {
      // The last outcome never came, so this step does not follow the one before.
      if (collecting) interrupt_trajectory(environment, false);
      latest_state(environment).copy_from(parts_.actor.state(environment));
    }
    parts_.pending[environment] = collecting ? kRecorded : kUnrecorded;
    if (measuring) {
      const int size = size_.observation.size;
      parts_.moments.add({static_cast<const float*>(observations.data) + i * size, size});
    }
  }
  if (cache_stale_.load(std::memory_order_acquire)) {
    cache_stale_.store(false, std::memory_order_relaxed);
    parts_.actor.forget();
  }
  const bool on_copy = acting_on_copy_.load(std::memory_order_acquire);
  parts_.actor.decide(on_copy ? parts_.acting_copy : parts_.weights, normaliser(), first,
                      observations, &action_rng_, actions, restriction);
  return {};
}

Status PpoCore::observe(int environment, const Outcome& outcome, std::uint64_t lesson) {
  RUNG_TRY(check_environments(environment, 1));
  RUNG_TRY(
      require(parts_.pending[environment] != kIdle, Code::wrong_order, "observe() without act()"));
  RUNG_TRY(require(is_usable(outcome.reward), Code::not_finite, "the reward"));
  RUNG_TRY(check_observations(size_.observation, {outcome.observation, 1}));

  Rollout& rollout = parts_.rollout;
  const bool recorded = parts_.pending[environment] == kRecorded && !update_due();
  parts_.pending[environment] = kIdle;
  if (recorded) {
    rollout.append(environment, parts_.actor.decisions(), latest_state(environment), outcome.reward,
                   lesson);
    if (config_.normalise_returns) parts_.update.rewards().add(outcome.reward, outcome.terminated);
    parts_.latest.set(environment, {outcome.observation, 1});
  }
  latest_state(environment).copy_from(parts_.actor.state(environment));
  if (recorded && outcome.terminated) {
    rollout.close(environment, 0.0F, true);
  } else if (recorded && outcome.truncated) {
    interrupt_trajectory(environment, true);
  }
  if (outcome.terminated || outcome.truncated) forget_episode(environment);

  if (recorded && rollout.full()) close_rollout_after_batch();
  return {};
}

// A full rollout waits for the end of the batch, so that no environment loses its step. A decision
// that is still out when there is no more room joins the next rollout.
void PpoCore::close_rollout_after_batch() {
  const Rollout& rollout = parts_.rollout;
  const Span<const std::uint8_t> pending = parts_.pending;
  const bool batch_ended = (decided_together_ || rollout.size() % size_.environments == 0) &&
                           std::find(pending.begin(), pending.end(), kRecorded) == pending.end();
  if (!batch_ended && rollout.has_room()) return;
  for (int other = 0; other < size_.environments; ++other) interrupt_trajectory(other, false);
  update_due_.store(true, std::memory_order_release);
}

Status PpoCore::abandon(int environment) {
  RUNG_TRY(check_environments(environment, 1));
  if (!update_due()) interrupt_trajectory(environment, false);
  parts_.pending[environment] = kIdle;
  forget_episode(environment);
  if (!update_due() && parts_.rollout.full()) close_rollout_after_batch();
  return {};
}

Status PpoCore::value(const void* observation, float& result) {
  RUNG_TRY(check_environments(0, 1));
  RUNG_TRY(check_observations(size_.observation, {observation, 1}));
  parts_.asking_probe.state.fill(0.0F);
  result = probe_value(parts_.asking_probe, observation);
  return {};
}

Span<float> PpoCore::latest_state(int environment) const {
  return parts_.latest_states.row(environment, 2 * size_.lstm_units);
}

float PpoCore::probe_value(const Probe& probe, const void* observation) const {
  probe.input.set(0, {observation, 1});
  if (!probe.input.symbolic()) normaliser().apply(probe.input.reals(0));
  const PpoLoss& loss = parts_.update.loss();
  const Matrix state{probe.state.data(), probe.state.size(), 1};
  const Matrix outputs =
      loss.critic().forward(parts_.weights, {probe.input.at(0), 1}, state, probe.scratch);
  return parts_.update.value_unit().to_value(outputs(loss.value_row(), 0));
}

// A time limit or the end of a rollout is not a failure: the critic stands in for the rest.
void PpoCore::interrupt_trajectory(int environment, bool episode_ended) {
  if (!parts_.rollout.is_open(environment)) return;
  parts_.observing_probe.state.copy_from(latest_state(environment));
  float rest = probe_value(parts_.observing_probe, parts_.latest.at(environment));
  if (config_.normalise_returns) rest = parts_.update.rewards().values(config_.discount).clip(rest);
  parts_.rollout.close(environment, config_.discount * rest, episode_ended);
}

void PpoCore::forget_episode(int environment) {
  parts_.actor.state(environment).fill(0.0F);
  latest_state(environment).fill(0.0F);
}

}  // namespace rung
