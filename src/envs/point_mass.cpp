#include "rung/envs/point_mass.hpp"

#include <algorithm>
#include <cmath>

namespace rung {
namespace {

constexpr int kSubsteps = 10;
constexpr float kSubstepSeconds = 0.01F;
constexpr float kStartY = 3.0F;
constexpr float kGoalY = -3.0F;
enum Context { kGateCentre, kGateWidth, kFriction };

}  // namespace

PointMass::Observation PointMass::reset(const Task& task, Rng& /*rng*/) {
  start(task);
  return observe();
}

PointMass::Observation PointMass::start_observation(const Task& task) {
  PointMass fresh;
  fresh.start(task);
  return fresh.observe();
}

Step<PointMass::Observation> PointMass::step(const Action& action, Rng& rng) {
  const Action force{std::clamp(action[0], kActionLow[0], kActionHigh[0]),
                     std::clamp(action[1], kActionLow[1], kActionHigh[1])};
  bool crashed = false;
  for (int i = 0; i < kSubsteps && !crashed; ++i) crashed = !substep(force, rng);
  const float to_goal = position_[1] - kGoalY;
  const float distance = std::sqrt(position_[0] * position_[0] + to_goal * to_goal);
  const bool out_of_time = ++steps_ >= kTimeLimit;
  return {observe(), std::exp(-0.6F * distance), crashed, out_of_time && !crashed,
          distance < 0.25F};
}

void PointMass::start(const Task& task) {
  position_ = {0.0F, kStartY};
  velocity_ = {};
  std::copy_n(task.context.begin(), context_.size(), context_.begin());
  steps_ = 0;
}

bool PointMass::substep(const Action& force, Rng& rng) {
  const auto [old_x, old_y] = position_;
  const std::array<float, 2> noise = rng.normal_pair();
  for (int axis = 0; axis < 2; ++axis) {
    const float acceleration =
        1.5F * force[axis] - context_[kFriction] * velocity_[axis] + 0.05F * noise[axis];
    position_[axis] = std::clamp(position_[axis] + kSubstepSeconds * velocity_[axis], -4.0F, 4.0F);
    velocity_[axis] += kSubstepSeconds * acceleration;
  }
  const auto [x, y] = position_;
  if (!(old_y >= 0.0F && y < 0.0F) && !(old_y <= 0.0F && y > 0.0F)) return true;
  const float crossing = old_x + (x - old_x) * old_y / (old_y - y);
  if (std::abs(crossing - context_[kGateCentre]) <= 0.5F * context_[kGateWidth]) return true;
  position_ = {crossing, 0.0F};
  velocity_ = {};
  return false;
}

PointMass::Observation PointMass::observe() const {
  Observation observation{position_[0], velocity_[0], position_[1], velocity_[1]};
  for (int dim = 0; dim < 3; ++dim) {
    observation[4 + dim] = 2.0F * kBounds.space().to_unit(dim, context_[dim]) - 1.0F;
  }
  return observation;
}

void PointMass::draw(Canvas& canvas) const {
  const float left = context_[kGateCentre] - 0.5F * context_[kGateWidth];
  const float right = left + context_[kGateWidth];
  canvas.view({-4.0F, -4.0F}, {4.0F, 4.0F});
  if (left > -4.0F) canvas.rectangle({-4.0F, -0.05F}, {left, 0.05F}, Ink::hazard);
  if (right < 4.0F) canvas.rectangle({right, -0.05F}, {4.0F, 0.05F}, Ink::hazard);
  canvas.circle({0.0F, kGoalY}, 0.25F, Ink::goal);
  canvas.circle({position_[0], position_[1]}, 0.12F, Ink::agent);
}

void PointMass::fields(Archive& archive) {
  archive.label("pointmass");
  archive.array(position_);
  archive.array(velocity_);
  archive.array(context_);
  archive.field(steps_, 0, kTimeLimit);
}

}  // namespace rung
