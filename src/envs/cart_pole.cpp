#include "rung/envs/cart_pole.hpp"

#include <cmath>

#include "rung/math/trigonometry.hpp"

namespace rung {
namespace {

constexpr float kGravity = 9.8F;
constexpr float kPoleMass = 0.1F;
constexpr float kTotalMass = 1.1F;
constexpr float kForce = 10.0F;
constexpr float kStepSeconds = 0.02F;
constexpr float kTrackLimit = 2.4F;
constexpr float kAngleLimit = 0.20943951F;  // 12 degrees

}  // namespace

CartPole::Observation CartPole::reset(const Task& task, Rng& rng) {
  State state;
  for (float& value : state) value = rng.uniform(-0.05F, 0.05F);
  return reset_at(task, state);
}

CartPole::Observation CartPole::reset_at(const Task& task, const State& state) {
  state_ = state;
  half_length_ = task.context[0];
  steps_ = 0;
  return observe(state_, half_length_);
}

Step<CartPole::Observation> CartPole::step(const Action& action, Rng& /*rng*/) {
  auto& [position, velocity, angle, spin] = state_;
  const auto [sine, cosine] = sine_cosine(angle);
  const float force = action.index == 1 ? kForce : -kForce;
  const float push = (force + kPoleMass * half_length_ * spin * spin * sine) / kTotalMass;
  const float spin_rate = (kGravity * sine - push * cosine) /
                          (half_length_ * (4.0F / 3.0F - kPoleMass * cosine * cosine / kTotalMass));
  position += kStepSeconds * velocity;
  velocity += kStepSeconds * (push - kPoleMass * half_length_ * spin_rate * cosine / kTotalMass);
  angle += kStepSeconds * spin;
  spin += kStepSeconds * spin_rate;

  const bool fell = std::abs(position) > kTrackLimit || std::abs(angle) > kAngleLimit;
  const bool lasted = ++steps_ >= kTimeLimit;
  return {observe(state_, half_length_), 1.0F, fell, lasted && !fell, lasted};
}

CartPole::Observation CartPole::observe(const State& state, float half_length) {
  return {state[0], state[1], state[2], state[3],
          2.0F * kBounds.space().to_unit(0, half_length) - 1.0F};
}

void CartPole::draw(Canvas& canvas) const {
  const float position = state_[0];
  const auto [sine, cosine] = sine_cosine(state_[2]);
  const float length = 2.0F * half_length_;
  canvas.view({-kTrackLimit - 0.6F, -0.4F}, {kTrackLimit + 0.6F, length + 0.4F});
  canvas.line({-kTrackLimit, -0.15F}, {kTrackLimit, -0.15F}, 0.03F, Ink::scenery);
  canvas.rectangle({position - 0.25F, -0.13F}, {position + 0.25F, 0.1F}, Ink::agent);
  canvas.line({position, 0.0F}, {position + length * sine, length * cosine}, 0.06F, Ink::detail);
}

void CartPole::fields(Archive& archive) {
  archive.label("cartpole");
  archive.array(state_);
  archive.field(half_length_);
  archive.field(steps_, 0, kTimeLimit);
}

}  // namespace rung
