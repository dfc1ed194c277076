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
          parts_.update.value_unit(), parts_.moments.count()};
}

Status PpoCore::warm_start(const Policy& policy) {
  return warm_start(WarmStart{policy, {}, ValueUnit::unknown()});
}

Status PpoCore::warm_start(const WarmStart& start) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the learner"));
  RUNG_TRY(start.check());
  const WarmStart ours = snapshot();
  RUNG_TRY(start.policy.shape.check_same(ours.policy.shape));
  RUNG_TRY(require(start.critic.empty() || start.critic.size() == ours.critic.size(),
                   Code::wrong_size, "the list of the critic's weights"));
  RUNG_TRY(
      require(start.policy.action_low.empty() || !ours.policy.action_low.empty(), Code::missing,
              "the environment's kActionLow and kActionHigh, which this policy was trained with,"));

  hold_weights();
  ++revision_;
  const int policy_end = ours.policy.weights.size();
  parts_.weights.first(policy_end).copy_from(start.policy.weights);
  const bool has_critic = start.policy.shape.has_value || !start.critic.empty();
  if (has_critic) {
    parts_.weights.slice(policy_end, start.critic.size()).copy_from(start.critic);
  } else {
    Rng rng(config_.seed, Stream::weights);
    initialise_network(parts_.update.loss().critic(), rng);
  }
  parts_.update.restart();
  parts_.update.value_unit() = has_critic ? start.value_unit : ValueUnit::unknown();
  settle_value_unit();

  const Normaliser& normaliser = start.policy.normaliser;
  if (!normaliser.mean.empty()) {
    parts_.moments.assign(0, normaliser.mean, normaliser.variance, start.observations);
  }
  normalising_ = !normaliser.mean.empty();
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
  const int policy_end = start.policy.weights.size();
  start.policy.weights = weights.first(policy_end);
  start.critic = weights.slice(policy_end, weights.size() - policy_end);
  return warm_start(start);
}

}  // namespace rung
