// Starts a learner, and drives its updates. ppo_collect.cpp has acting and observing.
#include "rung/rl/ppo_core.hpp"

#include <cmath>

namespace rung {
namespace {

constexpr Status kNotInitialised{Code::not_initialised, "the learner"};

}  // namespace

PpoCore::PpoCore() = default;

Status PpoCore::init(const PpoConfig& config, const PpoSize& size, Memory memory) {
  RUNG_TRY(size.check());
  RUNG_TRY(check_settings(config));
  RUNG_TRY(require(memory.data != nullptr && memory.bytes >= memory_bytes(size), Code::too_small,
                   "the learner's memory"));
  size_ = size;
  config_ = config;
  Arena arena(memory);
  parts_.take(arena, size);
  parts_.rollout.clear();
  parts_.update.seed(config.seed);
  parts_.update.value_unit() = ValueUnit::unknown();
  settle_value_unit();
  normalising_ = config.normalise_observations && size.observation.kinds == 0;
  action_rng_ = Rng(config.seed, Stream::actions);
  initialise_weights();
  updates_ = 0;
  ++revision_;
  decided_together_ = false;
  update_due_ = acting_on_copy_ = cache_stale_ = false;
  initialised_ = true;
  return {};
}

void PpoCore::initialise_weights() {
  const PpoLoss& loss = parts_.update.loss();
  Rng rng(config_.seed, Stream::weights);
  initialise_network(loss.policy(), rng);
  if (!loss.shared()) initialise_network(loss.critic(), rng);
  parts_.weights.first(size_.padding()).fill(0.0F);
  loss.log_sd().in(parts_.weights).flat().fill(std::log(config_.initial_action_sd));
}

void PpoCore::initialise_network(const Network& network, Rng& rng) {
  const Span<float> weights = parts_.weights;
  if (network.recurrent()) network.memory.initialise(weights, rng);
  if (config_.initialisation == Initialisation::uniform) {
    network.body.initialise(weights, rng);
    network.head.initialise(weights, rng);
    return;
  }
  for (int i = 0; i < network.body.depth(); ++i) {
    const Dense layer = network.body.layer(i);
    const bool over_symbols = layer.bias.size() == 0;
    const float sd = 1.0F / std::sqrt(static_cast<float>(layer.inputs()));
    layer.bias.in(weights).flat().fill(0.0F);
    layer.weights.fill_normal(weights, over_symbols ? config_.symbol_weight_sd : sd, rng);
  }
  network.head.bias.in(weights).flat().fill(0.0F);
  network.head.weights.fill_normal(weights, config_.head_weight_sd, rng);
}

// A learner that will never measure its returns takes them as they come.
void PpoCore::settle_value_unit() {
  ValueUnit& unit = parts_.update.value_unit();
  if (unit.scale == 0.0F && !config_.normalise_returns) unit = {};
}

Status PpoCore::learn(int slices) {
  if (!initialised_) return kNotInitialised;
  if (!update_due() || slices < 1) return {};
  PpoUpdate& update = parts_.update;
  ++revision_;
  if (update.done()) {
    hold_weights();
    quieten_constant_inputs();
    update.begin();
  }
  Status status;
  for (; slices > 0 && !update.done(); --slices) {
    status = update.advance(config_, parts_.rollout, parts_.weights);
  }
  if (update.done()) {
    ++updates_;
    release_weights();
  } else if (!size_.interruptible) {
    cache_stale_.store(true);
  }
  return status;
}

// An input that has never varied is normalised to 0, so its weights keep their random first values.
// Those would upset a trained policy on the day that the input moves, as at a curriculum's next
// stage. They are made small and not zero, since a ReLU with no input at all never learns.
void PpoCore::quieten_constant_inputs() {
  constexpr float kQuiet = 1e-3F;
  const Span<const float> variance = normaliser().variance;
  const PpoLoss& loss = parts_.update.loss();
  for (int input = 0; input < variance.size(); ++input) {
    if (variance[input] > 0.0F) continue;
    for (const Network* network : {&loss.policy(), &loss.critic()}) {
      for (float& weight : network->body.layer(0).weights.in(parts_.weights).column(input))
        weight = std::clamp(weight, -kQuiet, kQuiet);
    }
  }
}

// Until release_weights(), act() collects nothing, and uses the copy if there is one.
void PpoCore::hold_weights() {
  update_due_.store(true);
  if (acting_on_copy_.load()) return;
  parts_.acting_copy.copy_from(parts_.weights.first(parts_.acting_copy.size()));
  acting_on_copy_.store(size_.interruptible);
}

void PpoCore::release_weights() {
  acting_on_copy_.store(false);
  cache_stale_.store(true);
  parts_.rollout.clear();
  update_due_.store(false);
}

Status PpoCore::reconfigure(const PpoConfig& config) {
  if (!initialised_) return kNotInitialised;
  RUNG_TRY(check_settings(config));
  RUNG_TRY(require(parts_.update.done(), Code::wrong_order, "reconfigure() during an update"));
  RUNG_TRY(require(config.normalise_observations == config_.normalise_observations,
                   Code::unsupported, "changing normalise_observations"));
  config_ = config;
  settle_value_unit();
  return {};
}

Normaliser PpoCore::normaliser() const {
  if (!normalising_) return {};
  return {parts_.moments.mean(), parts_.moments.variance()};
}

Policy PpoCore::policy() const {
  if (!initialised_) return {};
  const int bounds = size_.action_low != nullptr ? size_.action.size : 0;
  const int weight_count = parts_.update.loss().log_sd().end() - size_.padding();
  const Normaliser all = normaliser();
  return {size_.policy(),
          parts_.weights.slice(size_.padding(), weight_count),
          all.slice(size_.critic_only_inputs, size_.policy().observation.size),
          {size_.action_low, bounds},
          {size_.action_high, bounds}};
}

}  // namespace rung
