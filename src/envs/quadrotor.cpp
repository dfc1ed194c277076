#include "rung/envs/quadrotor.hpp"

#include <algorithm>
#include <cmath>

#include "rung/math/trigonometry.hpp"

namespace rung {
namespace {

constexpr float kSeconds = 0.01F;
constexpr float kGravity = 9.81F;
constexpr float kMass = 0.0306F;
constexpr Reals<3> kInertia{9.4e-6F, 9.6e-6F, 1.75e-5F};
constexpr float kArm = 0.028F;
constexpr float kDragTorque = 0.004665F;  // For each newton of thrust.
constexpr float kMotorLag = 0.06F;
constexpr float kPi = 3.14159265F;
enum Context { kTilt, kDistance, kSpeed, kMassFactor };

template <std::size_t Size>
float length(const Reals<Size>& vector) {
  float squares = 0.0F;
  for (const float value : vector) squares += value * value;
  return std::sqrt(squares);
}

// A vector of the given length, uniform over directions.
Reals<3> random_vector(float size, Rng& rng) {
  const float height = rng.uniform(-1.0F, 1.0F);
  const float across = size * std::sqrt(1.0F - height * height);
  const SineCosine bearing = sine_cosine(rng.uniform(-kPi, kPi));
  return {across * bearing.cosine, across * bearing.sine, size * height};
}

// From the body's frame to the world's, by rows.
Reals<9> rotation_of(const Reals<4>& quaternion) {
  const auto [x, y, z, w] = quaternion;
  return {1 - 2 * (y * y + z * z), 2 * (x * y - z * w),     2 * (x * z + y * w),
          2 * (x * y + z * w),     1 - 2 * (x * x + z * z), 2 * (y * z - x * w),
          2 * (x * z - y * w),     2 * (y * z + x * w),     1 - 2 * (x * x + y * y)};
}

// One step of Euler's equations.
Reals<3> rates_after(const Reals<3>& rates, const Reals<4>& thrusts) {
  const auto [f0, f1, f2, f3] = thrusts;
  const Reals<3> torque{kArm * (-f0 - f1 + f2 + f3), kArm * (-f0 + f1 + f2 - f3),
                        kDragTorque * (-f0 + f1 - f2 + f3)};
  Reals<3> next{};
  for (int axis = 0; axis < 3; ++axis) {
    const int second = (axis + 1) % 3;
    const int third = (axis + 2) % 3;
    const float gyroscopic = (kInertia[third] - kInertia[second]) * rates[second] * rates[third];
    next[axis] = rates[axis] + kSeconds * (torque[axis] - gyroscopic) / kInertia[axis];
  }
  return next;
}

Reals<4> attitude_after(const Reals<4>& quaternion, const Reals<3>& rates) {
  const auto [x, y, z, w] = quaternion;
  const auto [p, q, r] = rates;
  constexpr float kHalfStep = 0.5F * kSeconds;
  Reals<4> next{x + kHalfStep * (w * p + y * r - z * q), y + kHalfStep * (w * q + z * p - x * r),
                z + kHalfStep * (w * r + x * q - y * p), w - kHalfStep * (x * p + y * q + z * r)};
  const float size = length(next);
  for (float& part : next) part /= size;
  return next;
}

}  // namespace

Quadrotor::Observation Quadrotor::reset(const Task& task, Rng& rng) {
  const SineCosine axis = sine_cosine(rng.uniform(-kPi, kPi));
  const SineCosine half_tilt = sine_cosine(0.5F * task.context[kTilt]);
  attitude_ = {half_tilt.sine * axis.cosine, half_tilt.sine * axis.sine, 0.0F, half_tilt.cosine};
  position_ = random_vector(task.context[kDistance], rng);
  velocity_ = random_vector(task.context[kSpeed], rng);
  body_rates_ = random_vector(3.0F * task.context[kSpeed], rng);
  rotors_.fill(0.8F);
  mass_factor_ = task.context[kMassFactor];
  steps_ = 0;
  return observe();
}

Quadrotor::Observation Quadrotor::start_observation(const Task& task) {
  Rng rng(0, Stream::environment);
  return Quadrotor().reset(task, rng);
}

Step<Quadrotor::Observation> Quadrotor::step(const Action& action, Rng& /*rng*/) {
  Reals<4> thrusts{};
  for (int i = 0; i < 4; ++i) {
    const float command = 0.5F + 0.5F * std::clamp(action[i] + 0.6F, -1.0F, 1.0F);
    rotors_[i] += (command - rotors_[i]) * (kSeconds / kMotorLag);
    thrusts[i] = 0.0035F + 0.0144F * rotors_[i] + 0.0922F * rotors_[i] * rotors_[i];
  }
  if (damaged_) thrusts[0] *= 0.8F;
  body_rates_ = rates_after(body_rates_, thrusts);

  const float lift = (thrusts[0] + thrusts[1] + thrusts[2] + thrusts[3]) / (kMass * mass_factor_);
  const Reals<9> rotation = rotation_of(attitude_);
  for (int axis = 0; axis < 3; ++axis) {
    velocity_[axis] += kSeconds * (lift * rotation[3 * axis + 2] - (axis == 2 ? kGravity : 0.0F));
    position_[axis] += kSeconds * velocity_[axis];
  }
  attitude_ = attitude_after(attitude_, body_rates_);

  const float distance = length(position_);
  const float spin = length(body_rates_);
  const bool out_of_time = ++steps_ >= kTimeLimit;
  if (distance > 2.5F || spin > 35.0F) return {observe(), 0.0F, true};
  const float reward = 0.1F * std::exp(-distance) * (1.0F - std::min(spin, 10.0F) / 20.0F);
  return {observe(), reward, false, out_of_time, out_of_time && distance < 0.2F && spin < 2.0F};
}

Quadrotor::Observation Quadrotor::observe() const {
  Observation observation{};
  float* next = observation.data();
  for (const float place : position_) *next++ = 2.0F * std::clamp(place, -0.5F, 0.5F);
  for (const float entry : rotation_of(attitude_)) *next++ = entry;
  for (const float speed : velocity_) *next++ = speed;
  for (const float rate : body_rates_) *next++ = rate / 5.0F;
  for (const float rotor : rotors_) *next++ = 4.0F * rotor - 3.2F;
  return observation;
}

void Quadrotor::draw(Canvas& canvas) const {
  canvas.view({-1.5F, -1.5F}, {1.5F, 1.5F});
  canvas.circle({}, 0.2F, Ink::goal);
  const Reals<9> rotation = rotation_of(attitude_);
  const Point body{position_[0], position_[2]};
  // The arms are drawn far longer than they are, so that the attitude can be seen.
  for (const float forward : {-0.12F, 0.12F}) {
    for (const float left : {-0.12F, 0.12F}) {
      const Point rotor{body.x + forward * rotation[0] + left * rotation[1],
                        body.y + forward * rotation[6] + left * rotation[7]};
      canvas.line(body, rotor, 0.025F, Ink::agent);
      canvas.circle(rotor, 0.04F, Ink::detail);
    }
  }
}

void Quadrotor::fields(Archive& archive) {
  archive.label("quadrotor");
  archive.array(position_);
  archive.array(velocity_);
  archive.array(attitude_);
  archive.array(body_rates_);
  archive.array(rotors_);
  archive.field(mass_factor_);
  archive.field(steps_, 0, kTimeLimit);
  archive.field(damaged_);
}

Problem quadrotor_problem() {
  Problem problem;
  problem.space = Quadrotor::kBounds.space();
  problem.target = std::optional<Task>(Task::at(Quadrotor::kTarget));
  problem.shape.hidden = {32, 32};
  problem.shape.activation = Activation::relu;
  problem.shape.environments = 16;
  problem.shape.rollout_steps = 4096;
  problem.shape.micro_batch = 128;
  problem.learner.adam.learning_rate = 1.5e-3F;
  problem.learner.epochs = 3;
  problem.learner.minibatch_steps = 256;
  problem.learner.entropy_weight = 0.01F;
  problem.learner.initial_action_sd = 0.2F;
  problem.learner.normalise_observations = false;
  problem.learner.normalise_returns = false;
  problem.measure.every_updates = 10;
  problem.measure.trial.episodes = 20;
  problem.measure.trial.sample_actions = false;
  problem.measure.by_success = true;
  problem.measure.solved_score = 0.9F;
  problem.budget.steps = 1638400;
  return problem;
}

}  // namespace rung
