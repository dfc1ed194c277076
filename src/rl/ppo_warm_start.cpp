// Moves what one learner has learned into another.
#include "rung/rl/ppo_core.hpp"

namespace rung {

Status WarmStart::check() const {
  RUNG_TRY(policy.check());
  RUNG_TRY(critic_normaliser.check());
  RUNG_TRY(require(all_usable(critic), Code::not_finite, "a weight of the critic"));
  RUNG_TRY(require(value_unit.usable(), Code::out_of_range, "the critic's unit"));
  return require(observations >= 0, Code::out_of_range, "the normaliser's count of observations");
}

WarmStart PpoCore::snapshot() const {
  if (!initialised_) return {};
  const int policy_end = parts_.update.loss().log_sd().end();
  return {policy(), parts_.weights.slice(policy_end, parts_.weights.size() - policy_end),
          parts_.update.value_unit(), parts_.moments.count(),
          normaliser().slice(0, size_.critic_only_inputs)};
}

Status PpoCore::warm_start(const Policy& policy) {
  return warm_start(WarmStart{policy, {}, ValueUnit::unknown()});
}

Status PpoCore::warm_start(const WarmStart& start) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the learner"));
  RUNG_TRY(start.check());
  const WarmStart ours = snapshot();
  RUNG_TRY(start.policy.shape.check_same(ours.policy.shape));
  // A critic that saw more or fewer inputs of its own has other weights, and starts afresh.
  const int surplus = start.critic.size() - ours.critic.size();
  const int its_own_inputs = size_.critic_only_inputs + surplus / size_.hidden.of[0];
  RUNG_TRY(require(
      start.critic.empty() ||
          (!ours.critic.empty() && surplus % size_.hidden.of[0] == 0 && its_own_inputs >= 0),
      Code::wrong_size, "the list of the critic's weights"));
  RUNG_TRY(
      require(start.policy.action_low.empty() || !ours.policy.action_low.empty(), Code::missing,
              "the environment's kActionLow and kActionHigh, which this policy was trained with,"));

  hold_weights();
  ++revision_;
  const Normaliser& normaliser = start.policy.normaliser;
  normalising_ = !normaliser.mean.empty();
  const int unseen = size_.critic_only_inputs;
  const bool knows_unseen = start.critic_normaliser.mean.size() == unseen;
  if (normalising_) {
    parts_.moments.assign(unseen, normaliser.mean, normaliser.variance, start.observations);
    if (knows_unseen) {
      parts_.moments.assign(0, start.critic_normaliser.mean, start.critic_normaliser.variance,
                            start.observations);
    } else {
      parts_.moments.assume_standard(unseen);
    }
  }

  const Span<float> weights = parts_.weights;
  const int policy_end = size_.padding() + ours.policy.weights.size();
  weights.slice(size_.padding(), ours.policy.weights.size()).copy_from(start.policy.weights);
  const bool has_critic = surplus == 0 && (knows_unseen || !normalising_);
  if (has_critic) {
    weights.slice(policy_end, start.critic.size()).copy_from(start.critic);
  } else if (!ours.critic.empty()) {
    Rng rng(config_.seed, Stream::weights);
    initialise_network(parts_.update.loss().critic(), rng);
  }
  parts_.update.restart();
  parts_.update.value_unit() = has_critic ? start.value_unit : ValueUnit::unknown();
  settle_value_unit();
  if (start.observations > 0) quieten_constant_inputs();

  for (std::uint8_t& pending : parts_.pending) {
    if (pending == kRecorded) pending = kUnrecorded;
  }
  release_weights();
  return {};
}

Status PpoCore::set_weights(Span<const float> weights) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the learner"));
  RUNG_TRY(
      require(weights.size() == parts_.weights.size(), Code::wrong_size, "the list of weights"));
  RUNG_TRY(require(all_usable(weights), Code::not_finite, "a weight"));
  RUNG_TRY(
      require(!normalising_, Code::missing,
              "the normaliser that these weights were trained with, which warm_start() takes,"));
  WarmStart start{policy()};
  const int policy_end = size_.padding() + start.policy.weights.size();
  start.policy.weights = weights.slice(size_.padding(), start.policy.weights.size());
  start.critic = weights.slice(policy_end, weights.size() - policy_end);
  return warm_start(start);
}

}  // namespace rung
