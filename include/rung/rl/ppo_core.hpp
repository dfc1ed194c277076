// PPO with sizes given at run time. ppo.hpp describes the calls, and adds their types.
#pragma once

#include <atomic>

#include "rung/math/moments.hpp"
#include "rung/rl/ppo_update.hpp"
#include "rung/rl/warm_start.hpp"

namespace rung {

class PpoCore {
 public:
  // Not inline, so that a static learner lies in .bss instead of being copied from flash.
  PpoCore();
  PpoCore(const PpoCore&) = delete;
  PpoCore& operator=(const PpoCore&) = delete;

  static constexpr std::size_t memory_bytes(const PpoSize& size) {
    Arena arena;
    Parts parts;
    parts.take(arena, size);
    return arena.bytes();
  }

  // A rollout is full, and learn() has work to do. Steps taken meanwhile are not learned from.
  bool update_due() const { return update_due_.load(std::memory_order_acquire); }
  // Advances the update by at most `slices`: each is one micro-batch, at most one optimiser step,
  // or one pass over the rollout's rewards. Does nothing if no update is due. A gradient that is
  // not finite ends the update with a failure before it reaches the weights, and collection goes
  // on.
  Status learn(int slices = kWholeUpdate);
  static constexpr int kWholeUpdate = 0x7FFFFFFF;

  // Gives up an environment's episode, as after an emergency stop. Its steps so far are kept.
  Status abandon(int environment = 0);

  // Of the last finished update.
  std::uint64_t updates() const { return updates_; }
  Losses losses() const { return parts_.update.losses(); }
  UpdateStatistics statistics() const { return parts_.update.statistics(); }
  Span<const LessonScore> scores() const { return parts_.rollout.scores(); }
  int minibatches_applied() const { return parts_.update.minibatches_applied(); }

  bool initialised() const { return initialised_; }
  const PpoSize& size() const { return size_; }
  const PpoConfig& config() const { return config_; }
  // Changes hyperparameters between updates, as for a learning-rate schedule.
  Status reconfigure(const PpoConfig& config);

  // These three are views of the learner's own memory, and change as it learns.
  Policy policy() const;
  WarmStart snapshot() const;
  LearnerWeights weights() const { return {parts_.weights, snapshot()}; }

  // Goes on from what was learned elsewhere, or earlier. The networks must have the same shapes;
  // the buffers need not. It drops the steps collected so far, and any update under way. Whether
  // observations are normalised follows the policy, whatever the config says.
  Status warm_start(const WarmStart& start);
  // The same, with a critic that starts afresh.
  Status warm_start(const Policy& policy);
  Status set_weights(const LearnerWeights& weights) { return warm_start(weights.whole); }
  // A bare list has no normaliser, so a learner that normalises its observations refuses it.
  Status set_weights(Span<const float> weights);

  // The weights, the normaliser and the optimiser load into any learner with the same networks.
  // The rollout also needs the same buffers, and the small form leaves it out.
  void fields(Archive& archive);

 protected:
  ~PpoCore() = default;

  struct Outcome {
    const void* observation;
    float reward;
    bool terminated;
    bool truncated;
  };

  Status init(const PpoConfig& config, const PpoSize& size, Memory memory);
  Status act(int first, ObservationBatch observations, void* actions,
             const Restriction* restriction);
  Status applied(int environment, const void* action);
  Status observe(int environment, const Outcome& outcome, std::uint64_t lesson);
  Status value(const void* observation, float& result);

 private:
  // Whether an environment's decision awaits its outcome, and will join the rollout.
  enum Pending : std::uint8_t { kIdle, kUnrecorded, kRecorded };

  // Room to ask the critic about one observation.
  struct Probe {
    Observations input;
    Span<float> state;
    Span<float> scratch;

    constexpr Probe() = default;
    constexpr Probe(Arena& arena, const PpoSize& size)
        : input(arena, size.observation, 1),
          state(arena.take<float>(2 * size.lstm_units)),
          scratch(arena.take<float>(size.padded_policy().network().scratch_floats(1))) {}
  };

  struct Parts {
    Span<float> weights;
    Span<float> acting_copy;
    RunningMoments moments;
    ActorCore actor;
    Span<std::uint8_t> pending;
    Observations latest;  // Where each environment's last step led.
    Span<float> latest_states;
    // Two, since observe() may interrupt value().
    Probe observing_probe;
    Probe asking_probe;
    Rollout rollout;
    PpoUpdate update;

    // In place, a part at a time: the whole would be a kilobyte on the stack.
    constexpr void take(Arena& arena, const PpoSize& size) {
      weights = arena.take<float>(size.weight_count());
      acting_copy = arena.take<float>(size.interruptible ? size.padded_policy().weight_count() : 0);
      moments = {arena, size.observation.kinds == 0 ? size.observation.size : 0};
      actor = {
          arena,
          {size.padded_policy(), size.environments, size.cached_observations, size.restricted}};
      pending = arena.take<std::uint8_t>(size.environments);
      latest = {arena, size.observation, size.environments};
      latest_states = arena.take<float>(2 * size.lstm_units * size.environments);
      observing_probe = {arena, size};
      asking_probe = {arena, size};
      rollout = {arena, size};
      update = {arena, size};
    }
  };

  void initialise_weights();
  void initialise_network(const Network& network, Rng& rng);
  void settle_value_unit();
  Normaliser normaliser() const;
  Status check_environments(int first, int count) const;
  Span<float> latest_state(int environment) const;
  float probe_value(const Probe& probe, const void* observation) const;
  void interrupt_trajectory(int environment, bool episode_ended);
  void forget_episode(int environment);
  void close_rollout_after_batch();
  void quieten_constant_inputs();
  void learned_fields(Archive& archive);
  void in_flight_fields(Archive& archive);
  void forget_in_flight();
  void fields_of_format_1(Archive& archive);
  void hold_weights();
  void release_weights();

  PpoSize size_;
  PpoConfig config_;
  Parts parts_;
  Rng action_rng_;
  std::uint64_t updates_ = 0;
  std::uint32_t revision_ = 0;     // Counts changes of the weights, for a save in slices.
  bool normalising_ = false;       // The weights expect normalised observations.
  bool decided_together_ = false;  // Environments act first and report after, not one by one.
  bool initialised_ = false;
  // learn() and act() meet only here. Plain loads and stores, which a Cortex-M0 has too.
  std::atomic<bool> update_due_{false};
  std::atomic<bool> acting_on_copy_{false};
  std::atomic<bool> cache_stale_{false};
};

}  // namespace rung
