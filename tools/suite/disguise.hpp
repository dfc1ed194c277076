// Stands between a teacher and an environment, so that no teacher gains from how a family happens
// to be written. It reorders, flips and rescales the dimensions, adds some that change nothing,
// renumbers tasks, and adds decoys. Where tasks have contexts, the decoys lie at one end of an
// added dimension.
#pragma once

#include "family.hpp"

namespace rung::suite {

enum class Decoy : std::uint8_t { none, impossible, free, coin_toss };

class Disguise {
 public:
  // A task in the environment's own terms.
  struct Real {
    Task task;
    Decoy decoy = Decoy::none;
  };

  Disguise(Blueprint plan, Rng& rng);
  Disguise(const Disguise&) = delete;
  Disguise& operator=(const Disguise&) = delete;

  const Blueprint& plan() const { return plan_; }
  // It points into this object.
  const Problem& problem() const { return plan_.problem; }

  Real reveal(const Task& shown) const;
  // The offered task that is nearest to a real one, and is no decoy.
  Task show(const Task& real) const;
  // The task that the family's schedule offers at a level from 0 to 1.
  Task on_route(float level, Rng& rng) const;

 private:
  // One dimension as the teacher sees it.
  struct Axis {
    static constexpr int kIdle = -1;
    static constexpr int kDecoys = -2;
    int source;  // A real dimension, or one of the above.
    bool flipped;
    float aim;  // Where the target lies on an added dimension, from 0 to 1.
  };

  bool has_contexts() const { return !axes_.empty(); }
  void draw_axes(bool with_decoys, Rng& rng);
  void draw_instances(Rng& rng);
  void draw_discrete_tasks(bool with_decoys, Rng& rng);
  void find_region();
  void set_goal(Rng& rng);
  Task real_target() const;
  Task real_task_in(Goal goal, Rng& rng) const;
  std::array<float, 2> real_extent(Goal goal, int dim) const;
  Task context_of(const Task& real, Rng* rng_for_added) const;
  float unit_of(int dim, float value) const;
  float shown_value(int axis, float unit) const;

  Blueprint plan_;
  std::vector<Axis> axes_;
  std::vector<float> low_, high_;
  Decoy decoy_ = Decoy::none;
  float decoys_from_ = 1.0F;
  std::vector<float> instances_;
  std::vector<Real> tasks_;  // Of a finite form.
  std::vector<float> tests_;
  std::vector<int> measured_tasks_;
  std::array<std::vector<float>, 2> region_;  // Its low and high bounds.
};

template <class Env>
class Disguised {
 public:
  using Observation = typename Env::Observation;
  using Action = typename Env::Action;

  Disguised(Env environment, std::shared_ptr<const Disguise> disguise)
      : environment_(std::move(environment)), disguise_(std::move(disguise)) {}

  void start_lifetime(Rng& rng) {
    if constexpr (detail::kHas<detail::StartLifetimeCall, Env>) environment_.start_lifetime(rng);
  }

  Observation reset(const Task& task, Rng& rng) {
    const Disguise::Real real = disguise_->reveal(task);
    decoy_ = real.decoy;
    decoy_steps_ = 0;
    return decoy_ == Decoy::none ? environment_.reset(real.task, rng) : Observation{};
  }

  Step<Observation> step(const Action& action, Rng& rng) {
    Step<Observation> outcome =
        decoy_ == Decoy::none ? environment_.step(action, rng) : decoy_step(rng);
    const Blueprint& plan = disguise_->plan();
    outcome.success = outcome.success && plan.reports_success;
    if (plan.return_noise > 0.0F && (outcome.terminated || outcome.truncated))
      outcome.reward += plan.return_noise * rng.normal();
    return outcome;
  }

  Observation start_observation(const Task& task) const {
    Disguised copy = *this;
    Rng same_every_time;
    return copy.reset(task, same_every_time);
  }

 private:
  Step<Observation> decoy_step(Rng& rng) {
    const Decoys& decoys = disguise_->plan().decoys;
    if (++decoy_steps_ < decoys.steps) return {};
    const bool won = decoy_ == Decoy::free || (decoy_ == Decoy::coin_toss && rng.chance(0.5F));
    return {{}, won ? decoys.won : decoys.lost, true, false, won};
  }

  Env environment_;
  std::shared_ptr<const Disguise> disguise_;
  Decoy decoy_ = Decoy::none;
  int decoy_steps_ = 0;
};

// Starts a blueprint whose lifetimes run the built-in PPO in copies of `environment`.
template <class Env>
Blueprint blueprint(Env environment) {
  Blueprint plan;
  plan.simulator = [environment](std::shared_ptr<const Disguise> disguise) {
    return host::simulator(Disguised<Env>(environment, std::move(disguise)));
  };
  return plan;
}

}  // namespace rung::suite
