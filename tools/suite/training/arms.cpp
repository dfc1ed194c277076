// Training families about arms and hands.
#include "training.hpp"

namespace rung::suite {
namespace {

// The task is the goal's two joint angles, which may have either sign, and a tolerance.
struct Reach {
  using Observation = Reals<6>;
  using Action = Reals<2>;
  float strength;
  std::array<float, 2> angle{}, speed{}, goal{};
  float tolerance = 0.0F;
  int steps = 0;

  static std::array<float, 2> hand(const std::array<float, 2>& joints) {
    const SineCosine upper = sine_cosine(joints[0]);
    const SineCosine lower = sine_cosine(joints[0] + joints[1] + 1.5F);
    return {upper.cosine + 0.7F * lower.cosine, upper.sine + 0.7F * lower.sine};
  }
  Observation reset(const Task& task, Rng& rng) {
    angle = {rng.uniform(-0.2F, 0.2F), rng.uniform(-0.2F, 0.2F)};
    speed = {};
    goal = hand({task.context[0], task.context[1]});
    tolerance = task.context[2];
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    for (int joint = 0; joint < 2; ++joint) {
      speed[joint] = 0.6F * speed[joint] + strength * clipped(action[joint]);
      angle[joint] += speed[joint];
    }
    const Observation seen = observe();
    const bool there = length_of(seen[0], seen[1]) < tolerance;
    return {seen, one_if(there), there, ++steps >= 40, there};
  }
  Observation observe() const {
    const auto [x, y] = hand(angle);
    return {goal[0] - x, goal[1] - y, angle[0], angle[1], 5.0F * speed[0], 5.0F * speed[1]};
  }
};

// Each dimension is how far one joint starts from zero.
struct Pose {
  static constexpr int kMostJoints = 12;
  using Observation = Reals<kMostJoints>;
  using Action = Reals<kMostJoints>;
  int joints;
  float tolerance;
  Observation angles{};
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    for (int joint = 0; joint < joints; ++joint)
      angles[joint] = task.context[joint] * rng.uniform(0.8F, 1.0F);
    steps = 0;
    return angles;
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    float squares = 0.0F;
    for (int joint = 0; joint < joints; ++joint) {
      angles[joint] += 0.12F * clipped(action[joint]);
      squares += angles[joint] * angles[joint];
    }
    const bool there = squares < tolerance * tolerance * static_cast<float>(joints);
    return {angles, one_if(there), there, ++steps >= 20, there};
  }
};

// The task is the pusher's gap to the puck, the puck's way to the mark, and the pusher's bearing.
struct Push {
  using Observation = Reals<4>;
  using Action = Reals<2>;
  float radius;
  float x = 0.0F, y = 0.0F, puck_x = 0.0F, puck_y = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    puck_x = -task.context[1];
    puck_y = rng.uniform(-0.05F, 0.05F);
    const SineCosine bearing = sine_cosine(task.context[2]);
    x = puck_x - (radius + task.context[0]) * bearing.cosine;
    y = puck_y + (radius + task.context[0]) * bearing.sine;
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    x += 0.1F * clipped(action[0]);
    y += 0.1F * clipped(action[1]);
    const float gap = std::max(length_of(puck_x - x, puck_y - y), 1e-3F);
    if (gap < radius) {
      puck_x = x + (puck_x - x) * radius / gap;
      puck_y = y + (puck_y - y) * radius / gap;
    }
    const bool there = length_of(puck_x, puck_y) < 0.2F;
    return {observe(), one_if(there), there, ++steps >= 40, there};
  }
  Observation observe() const { return {puck_x, puck_y, 2 * (puck_x - x), 2 * (puck_y - y)}; }
};

// The task is the slot's clearance, and the peg's height, offset and twist.
struct Peg {
  using Observation = Reals<3>;
  using Action = Reals<3>;
  float shaping;
  float x = 0.0F, height = 0.0F, twist = 0.0F, clearance = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    clearance = task.context[0];
    height = task.context[1];
    x = either_sign(rng) * task.context[2];
    twist = either_sign(rng) * task.context[3];
    steps = 0;
    return {x, height, twist};
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const float before = length_of(x, height);
    x += 0.08F * clipped(action[0]);
    height += 0.08F * clipped(action[1]) - 0.02F;
    twist += 0.08F * clipped(action[2]);
    const bool down = height < 0.0F;
    const bool inside = down && length_of(x, twist) < clearance;
    const float reward = one_if(inside) + shaping * (before - length_of(x, height));
    return {{x, height, twist}, reward, down, ++steps >= 40, inside};
  }
};

// The task is the mark's distance and side, and its size. The arm winds up for three steps.
struct Throw {
  using Observation = Reals<5>;
  using Action = Reals<2>;
  float drag;
  Observation state{};  // The mark, the hand's speed, and the time.
  float size = 0.0F;

  Observation reset(const Task& task, Rng& rng) {
    state = {task.context[0] * rng.uniform(0.9F, 1.1F), task.context[1], 0.0F, 0.0F, 0.0F};
    size = task.context[2];
    return state;
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    state[2] += 0.6F * action[0];
    state[3] += 0.6F * action[1];
    state[4] += 1.0F;
    if (state[4] < 3.0F) return {state};
    const float carry = 1.0F / (1.0F + drag * length_of(state[2], state[3]));
    const float miss = length_of(carry * state[2] - state[0], carry * state[3] - state[1]) / size;
    return {state, std::max(0.0F, 1.0F - 0.25F * miss * miss), true, false, miss < 1.0F};
  }
};

// The task is the ball's offset, its speed of fall, its drift and the paddle's width.
struct Catch {
  using Observation = Reals<4>;
  using Action = Choice<3>;
  float push;
  float offset = 0.0F, height = 0.0F, closing = 0.0F, fall = 0.0F, width = 0.0F;

  Observation reset(const Task& task, Rng& rng) {
    offset = either_sign(rng) * task.context[0];
    fall = task.context[1];
    closing = either_sign(rng) * task.context[2];
    width = task.context[3];
    height = 1.0F;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    closing = 0.9F * closing + push * static_cast<float>(action.index - 1);
    offset -= closing;
    height -= fall;
    const bool caught = height < 0.0F && std::abs(offset) < width;
    return {observe(), one_if(caught), height < 0.0F, false, caught};
  }
  Observation observe() const { return {offset, height, 8.0F * closing, 20.0F * fall}; }
};

}  // namespace

Blueprint draw_reach(Rng& rng) {
  Blueprint plan = blueprint(Reach{rng.uniform(0.04F, 0.06F)});
  plan.dimensions = {{-1.6F, 1.6F, 0.0F, either_sign(rng) * rng.uniform(1.1F, 1.5F)},
                     {-1.0F, 1.0F, 0.0F, rng.uniform(-0.9F, 0.9F)},
                     {0.1F, 0.4F, 0.4F, rng.uniform(0.1F, 0.16F)}};
  draw_learner(plan, 0.8F, 150000, rng);
  plan.decoys.steps = 40;
  return plan;
}

Blueprint draw_pose(Rng& rng) {
  const int joints = 3 + rng.below(Pose::kMostJoints - 2);
  Blueprint plan = blueprint(Pose{joints, 0.05F + 0.03F * static_cast<float>(joints)});
  for (int joint = 0; joint < joints; ++joint)
    plan.dimensions.push_back({0.0F, 1.3F, 0.0F, rng.uniform(0.8F, 1.3F)});
  draw_learner(plan, 0.8F, 100000, rng);
  plan.steepness = 1.0F;
  plan.decoys.steps = 20;
  return plan;
}

Blueprint draw_push(Rng& rng) {
  Blueprint plan = blueprint(Push{rng.uniform(0.25F, 0.35F)});
  plan.dimensions = {{0.0F, 0.6F, 0.0F, rng.uniform(0.3F, 0.6F)},
                     {0.22F, 1.0F, 0.22F, rng.uniform(0.6F, 1.0F)},
                     {-1.2F, 1.2F, 0.0F, rng.uniform(-1.1F, 1.1F)}};
  draw_learner(plan, 0.8F, 200000, rng);
  plan.form = Form::instances;
  plan.count = 200;
  return plan;
}

Blueprint draw_peg(Rng& rng) {
  const float shaping = rng.chance(0.5F) ? 0.0F : 0.1F;
  Blueprint plan = blueprint(Peg{shaping});
  plan.dimensions = {{0.06F, 0.35F, 0.35F, rng.uniform(0.06F, 0.1F)},
                     {0.05F, 1.0F, 0.05F, rng.uniform(0.6F, 1.0F)},
                     {0.0F, 0.8F, 0.0F, rng.uniform(0.5F, 0.8F)},
                     {0.0F, 0.8F, 0.0F, rng.uniform(0.4F, 0.8F)}};
  draw_learner(plan, 0.8F + shaping, 200000, rng);
  return plan;
}

Blueprint draw_throw(Rng& rng) {
  Blueprint plan = blueprint(Throw{rng.uniform(0.0F, 0.1F)});
  plan.dimensions = {{0.0F, 4.0F, 0.0F, rng.uniform(3.0F, 4.0F)},
                     {-2.5F, 2.5F, 0.0F, rng.uniform(-2.3F, 2.3F)},
                     {0.25F, 0.8F, 0.8F, rng.uniform(0.25F, 0.35F)}};
  draw_learner(plan, 0.75F, 80000, rng);
  plan.problem.shape.environments = 64 << rng.below(3);
  plan.problem.measure.trial.sample_actions = false;
  plan.reports_success = false;
  plan.decoys.steps = 3;
  return plan;
}

Blueprint draw_catch(Rng& rng) {
  Blueprint plan = blueprint(Catch{rng.uniform(0.022F, 0.03F)});
  plan.dimensions = {{0.0F, 1.6F, 0.0F, rng.uniform(1.2F, 1.6F)},
                     {0.03F, 0.055F, 0.03F, rng.uniform(0.04F, 0.055F)},
                     {0.0F, 0.06F, 0.0F, rng.uniform(0.0F, 0.06F)},
                     {0.04F, 0.2F, 0.2F, rng.uniform(0.04F, 0.07F)}};
  draw_learner(plan, 0.9F, 150000, rng);
  plan.form = Form::instances;
  plan.goal = Goal::whole;
  plan.count = 100;
  return plan;
}

}  // namespace rung::suite
