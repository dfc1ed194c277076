#include "rung/envs/pendulum.hpp"

#include <algorithm>
#include <cmath>

#include "rung/math/trigonometry.hpp"

namespace rung {
namespace {

constexpr float kPi = 3.14159265F;
constexpr float kStepSeconds = 0.05F;

}  // namespace

Pendulum::Observation Pendulum::reset(const Task& /*task*/, Rng& rng) {
  const float angle = rng.uniform(-kPi, kPi);
  return reset_at(angle, rng.uniform(-1.0F, 1.0F));
}

Pendulum::Observation Pendulum::reset_at(float angle, float velocity) {
  angle_ = angle;
  velocity_ = velocity;
  steps_ = 0;
  return observe();
}

Step<Pendulum::Observation> Pendulum::step(const Action& action, Rng& /*rng*/) {
  const float torque = std::min(std::max(action[0], kActionLow[0]), kActionHigh[0]);
  const float cost = angle_ * angle_ + 0.1F * velocity_ * velocity_ + 0.001F * torque * torque;
  velocity_ = std::clamp(velocity_ + (15.0F * sine_ + 3.0F * torque) * kStepSeconds, -8.0F, 8.0F);
  angle_ += velocity_ * kStepSeconds;
  if (std::abs(angle_) > kPi) angle_ -= std::copysign(2.0F * kPi, angle_);
  return {observe(), -cost, false, ++steps_ >= kTimeLimit};
}

Pendulum::Observation Pendulum::observe() {
  const auto [sine, cosine] = sine_cosine(angle_);
  sine_ = sine;
  return {cosine, sine, velocity_};
}

void Pendulum::draw(Canvas& canvas) const {
  const auto [sine, cosine] = sine_cosine(angle_);
  canvas.view({-1.2F, -1.2F}, {1.2F, 1.2F});
  canvas.circle({0.0F, 1.0F}, 0.08F, Ink::goal);
  canvas.line({}, {-sine, cosine}, 0.1F, Ink::agent);
  canvas.circle({}, 0.04F, Ink::scenery);
}

void Pendulum::fields(Archive& archive) {
  archive.label("pendulum");
  archive.field(angle_);
  archive.field(sine_);
  archive.field(velocity_);
  archive.field(steps_, 0, kTimeLimit);
}

}  // namespace rung
