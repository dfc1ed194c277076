// Training families about things that roll, run and fly.
#include "training.hpp"

namespace rung::suite {
namespace {

// The task is the first lean, the size of the shoves, and how much of the motor is lost.
struct Balancer {
  static constexpr int kSteps = 80;
  using Observation = Reals<4>;
  using Action = Reals<1>;
  float gravity;
  float x = 0.0F, speed = 0.0F, lean = 0.0F, rate = 0.0F, shove = 0.0F, motor = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    x = speed = rate = 0.0F;
    lean = either_sign(rng) * task.context[0];
    shove = task.context[1];
    motor = 16.0F * (1.0F - task.context[2]);
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& rng) {
    const float push = motor * clipped(action[0]);
    const SineCosine tilt = sine_cosine(lean);
    rate += 0.04F * (gravity * tilt.sine - push * tilt.cosine);
    if (steps % 20 == 19) rate += either_sign(rng) * shove;
    lean += 0.04F * rate;
    speed += 0.02F * push;
    x += 0.04F * speed;
    const bool fell = std::abs(lean) > 0.9F || std::abs(x) > 2.0F;
    const bool lasted = ++steps >= kSteps && !fell;
    return {observe(), 1.0F / kSteps, fell, lasted, lasted};
  }
  Observation observe() const { return {x, 0.5F * speed, 3.0F * lean, 0.7F * rate}; }
};

// The balancer's task, and how far away the table is. A fall takes a few steps, and a success
// hundreds.
struct Waiter {
  static constexpr int kSteps = 250;
  using Observation = Balancer::Observation;
  using Action = Balancer::Action;
  Balancer robot;

  Observation reset(const Task& task, Rng& rng) {
    robot.reset(task, rng);
    robot.x = either_sign(rng) * task.context[3];
    return robot.observe();
  }
  Step<Observation> step(const Action& action, Rng& rng) {
    const bool fell = robot.step(action, rng).terminated;
    const bool over = robot.steps >= kSteps && !fell;
    const float gap = std::abs(robot.x);
    return {robot.observe(), std::exp(-gap) / kSteps, fell, over, over && gap < 0.4F};
  }
};

// The task is the height, the offset, the pad's half-width and the fastest safe touchdown.
struct Lander {
  using Observation = Reals<4>;
  using Action = Reals<2>;
  float gravity;
  float x = 0.0F, height = 0.0F, drift = 0.0F, climb = 0.0F, pad = 0.0F, safe = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    height = task.context[0];
    x = either_sign(rng) * task.context[1];
    pad = task.context[2];
    safe = task.context[3];
    drift = climb = 0.0F;
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const float before = length_of(x, height);
    drift = 0.95F * drift + 0.15F * clipped(action[0]);
    climb = 0.95F * climb + 0.15F * clipped(action[1]) - gravity;
    x += 0.1F * drift;
    height += 0.1F * climb;
    const bool down = height < 0.0F;
    const bool landed = down && std::abs(x) < pad && length_of(drift, climb) < safe;
    const float ending = landed ? 10.0F : -2.0F * one_if(down);
    return {observe(), before - length_of(x, height) + ending, down, ++steps >= 70, landed};
  }
  Observation observe() const { return {x, height, drift, climb}; }
};

// The task is the hurdles' height and depth, and the runner's speed.
struct Hurdles {
  static constexpr int kSteps = 80;
  using Observation = Reals<5>;
  using Action = Choice<4>;  // Run, or one of three jumps.
  float spring;
  float ahead = 0.0F, height = 0.0F, climb = 0.0F, tall = 0.0F, deep = 0.0F, speed = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    tall = task.context[0];
    deep = task.context[1];
    speed = task.context[2];
    ahead = rng.uniform(1.0F, 2.0F);
    height = climb = 0.0F;
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& rng) {
    if (height <= 0.0F)
      climb = action.index == 0 ? 0.0F : spring * static_cast<float>(1 + action.index);
    height = std::max(0.0F, height + climb);
    climb -= 0.08F;
    ahead -= speed;
    const bool tripped = ahead < 0.0F && height < tall;
    if (ahead < -deep) ahead = rng.uniform(1.6F, 2.6F);
    const bool lasted = ++steps >= kSteps && !tripped;
    return {observe(), 1.0F / kSteps, tripped, lasted, lasted};
  }
  Observation observe() const { return {ahead, height, tall, 3.0F * deep, 8.0F * speed}; }
};

// The task is the start, the first speed and the engine. Each step costs 1.
struct Hill {
  static constexpr int kSteps = 100;
  using Observation = Reals<2>;
  using Action = Choice<3>;
  float gravity;
  float x = 0.0F, speed = 0.0F, engine = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    x = task.context[0] + rng.uniform(-0.1F, 0.1F);
    speed = task.context[1];
    engine = task.context[2];
    steps = 0;
    return {x, 4.0F * speed};
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    speed += engine * static_cast<float>(action.index - 1) - gravity * sine_cosine(x).sine;
    x += speed;
    if (x < -2.5F) speed = std::abs(speed) * 0.3F;
    const bool out = x > 2.6F;
    return {{x, 4.0F * speed}, -1.0F, out, ++steps >= kSteps, out};
  }
};

// The task is the point's speed and swing, and the mass.
struct Track {
  using Observation = Reals<4>;
  using Action = Reals<1>;
  float effort_cost;
  float x = 0.0F, speed = 0.0F, phase = 0.0F, pace = 0.0F, swing = 0.0F, mass = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    pace = task.context[0];
    swing = task.context[1];
    mass = task.context[2];
    phase = rng.uniform(0.0F, 6.28F);
    x = swing * sine_cosine(phase).sine;
    speed = 0.0F;
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const float force = clipped(action[0]);
    speed = 0.97F * speed + 0.12F * force / mass;
    x += speed;
    phase += pace;
    const Observation seen = observe();
    const float cost = std::min(seen[0] * seen[0], 4.0F) + effort_cost * force * force;
    return {seen, -cost, false, ++steps >= 40};
  }
  Observation observe() const {
    const SineCosine wave = sine_cosine(phase);
    return {swing * wave.sine - x, 4.0F * speed, 4.0F * swing * pace * wave.cosine, x};
  }
};

// The task is the road's bends and half-width, the speed and the steering's lag. Only the finish
// pays.
struct Slalom {
  static constexpr int kSteps = 50;
  using Observation = Reals<4>;
  using Action = Reals<1>;
  float bend_length;
  Task road{};
  float offset = 0.0F, heading = 0.0F, wheel = 0.0F, phase = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    road = task;
    offset = heading = wheel = 0.0F;
    phase = rng.uniform(0.0F, 6.28F);
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const float speed = road.context[2];
    wheel += (1.0F - road.context[3]) * (clipped(action[0]) - wheel);
    heading += speed * (1.5F * wheel - bend());
    offset += speed * sine_cosine(heading).sine;
    phase += speed / bend_length;
    const bool off = std::abs(offset) > road.context[1];
    const bool finished = ++steps >= kSteps && !off;
    return {observe(), one_if(finished), off || finished, false, finished};
  }
  float bend() const { return road.context[0] * sine_cosine(phase).sine; }
  Observation observe() const { return {3.0F * offset, 2.0F * heading, wheel, bend()}; }
};

// The task is the kerb's height and distance, and the cart's drag. Pushing straight at a high kerb
// pays a little, and gets nowhere.
struct Kerb {
  static constexpr int kSteps = 50;
  using Observation = Reals<4>;
  using Action = Reals<1>;
  float engine;
  float x = 0.0F, speed = 0.0F, needed = 0.0F, drag = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    needed = task.context[0];
    x = -task.context[1] * rng.uniform(0.8F, 1.2F);
    drag = task.context[2];
    speed = 0.0F;
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    speed += engine * clipped(action[0]) - drag * speed;
    const bool blocked = x < 0.0F && x + speed >= 0.0F && speed < needed;
    speed = blocked ? -0.3F * speed : speed;
    x += speed;
    const float gap = std::abs(x - 1.0F);
    return {observe(), std::exp(-gap) / kSteps, false, ++steps >= kSteps, gap < 0.2F};
  }
  Observation observe() const { return {x, 5.0F * speed, 5.0F * needed, one_if(x >= 0.0F)}; }
};

}  // namespace

Blueprint draw_kerb(Rng& rng) {
  Blueprint plan = blueprint(Kerb{rng.uniform(0.05F, 0.07F)});
  plan.dimensions = {{0.0F, 0.22F, 0.0F, rng.uniform(0.17F, 0.22F)},
                     {0.05F, 1.0F, 0.5F, rng.uniform(0.05F, 0.15F)},
                     {0.02F, 0.15F, 0.02F, rng.uniform(0.05F, 0.15F)}};
  draw_learner(plan, 0.6F, 200000, rng);
  plan.reports_success = false;
  plan.decoys = {0.3F, Kerb::kSteps, 0.15F, 0.85F};
  return plan;
}

Blueprint draw_balancer(Rng& rng) {
  Blueprint plan = blueprint(Balancer{rng.uniform(9.0F, 12.0F)});
  plan.dimensions = {{0.0F, 0.55F, 0.0F, rng.uniform(0.35F, 0.5F)},
                     {0.0F, 1.2F, 0.0F, rng.uniform(0.6F, 1.1F)},
                     {0.0F, 0.4F, 0.0F, rng.uniform(0.15F, 0.35F)}};
  draw_learner(plan, 0.9F, 150000, rng);
  plan.decoys = {0.3F, 40, 0.1F, 1.0F};
  return plan;
}

Blueprint draw_waiter(Rng& rng) {
  Blueprint plan = blueprint(Waiter{{rng.uniform(9.0F, 12.0F)}});
  plan.dimensions = {{0.0F, 0.75F, 0.0F, rng.uniform(0.6F, 0.72F)},
                     {0.0F, 0.6F, 0.0F, rng.uniform(0.2F, 0.6F)},
                     {0.0F, 0.3F, 0.0F, rng.uniform(0.1F, 0.25F)},
                     {0.0F, 1.0F, 0.0F, rng.uniform(0.6F, 1.0F)}};
  draw_learner(plan, 0.6F, 250000, rng);
  plan.problem.learner.discount = 0.98F;
  plan.problem.measure.every_updates *= 2;
  plan.problem.measure.trial.sample_actions = false;
  plan.decoys = {0.3F, 100, 0.0F, 0.8F};
  return plan;
}

Blueprint draw_lander(Rng& rng) {
  Blueprint plan = blueprint(Lander{rng.uniform(0.04F, 0.07F)});
  plan.dimensions = {{0.1F, 2.0F, 0.1F, rng.uniform(1.4F, 2.0F)},
                     {0.0F, 1.5F, 0.0F, rng.uniform(1.0F, 1.5F)},
                     {0.15F, 0.6F, 0.6F, rng.uniform(0.15F, 0.25F)},
                     {0.25F, 0.7F, 0.7F, rng.uniform(0.25F, 0.35F)}};
  draw_learner(plan, 9.0F, 200000, rng);
  plan.goal = Goal::region;
  plan.decoys = {0.3F, 30, -2.0F, 10.0F};
  return plan;
}

Blueprint draw_hurdles(Rng& rng) {
  Blueprint plan = blueprint(Hurdles{rng.uniform(0.085F, 0.1F)});
  plan.dimensions = {{0.0F, 0.6F, 0.0F, rng.uniform(0.45F, 0.6F)},
                     {0.0F, 0.3F, 0.0F, rng.uniform(0.15F, 0.3F)},
                     {0.14F, 0.22F, 0.22F, rng.uniform(0.14F, 0.2F)}};
  draw_learner(plan, 0.85F, 150000, rng);
  plan.problem.shape.environments = 8 << rng.below(4);
  plan.form = Form::ladder;
  plan.count = 10;
  plan.decoys = {0.3F, 40, 0.1F, 1.0F};
  return plan;
}

Blueprint draw_hill(Rng& rng) {
  Blueprint plan = blueprint(Hill{rng.uniform(0.04F, 0.05F)});
  plan.dimensions = {{-2.4F, 2.4F, 2.4F, 0.0F},
                     {-0.3F, 0.3F, 0.3F, 0.0F},
                     {0.012F, 0.025F, 0.025F, rng.uniform(0.012F, 0.015F)}};
  draw_learner(plan, -85.0F, 150000, rng);
  plan.reports_success = rng.chance(0.5F);
  plan.decoys = {0.3F, 40, -Hill::kSteps, -20.0F};
  return plan;
}

Blueprint draw_track(Rng& rng) {
  Blueprint plan = blueprint(Track{rng.uniform(0.0F, 0.02F)});
  plan.dimensions = {{0.05F, 0.25F, 0.05F, rng.uniform(0.15F, 0.25F)},
                     {0.0F, 1.2F, 0.0F, rng.uniform(0.7F, 1.2F)},
                     {0.5F, 1.5F, 0.5F, rng.uniform(0.8F, 1.5F)}};
  draw_learner(plan, -0.7F, 100000, rng);
  plan.problem.measure.trial.sample_actions = false;
  plan.reports_success = false;
  plan.decoys = {0.3F, 40, -80.0F, 0.0F};
  return plan;
}

Blueprint draw_slalom(Rng& rng) {
  Blueprint plan = blueprint(Slalom{rng.uniform(0.6F, 1.0F)});
  plan.dimensions = {{0.0F, 1.0F, 0.0F, rng.uniform(0.7F, 1.0F)},
                     {0.15F, 0.7F, 0.7F, rng.uniform(0.15F, 0.25F)},
                     {0.04F, 0.2F, 0.04F, rng.uniform(0.15F, 0.2F)},
                     {0.0F, 0.6F, 0.0F, rng.uniform(0.3F, 0.6F)}};
  draw_learner(plan, 0.8F, 150000, rng);
  plan.decoys.steps = Slalom::kSteps;
  return plan;
}

}  // namespace rung::suite
