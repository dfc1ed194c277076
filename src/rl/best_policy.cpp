#include "rung/rl/best_policy.hpp"

namespace rung {
namespace {

int weight_count(const WarmStart& start) {
  return start.policy.weights.size() + start.critic.size();
}

int policy_inputs(const WarmStart& start) {
  const Signal observation = start.policy.shape.observation;
  return observation.kinds == 0 ? observation.size : 0;
}

int input_count(const WarmStart& start) {
  return policy_inputs(start) + start.critic_normaliser.mean.size();
}

void join(Span<float> whole, Span<const float> first, Span<const float> second) {
  whole.first(first.size()).copy_from(first);
  whole.slice(first.size(), second.size()).copy_from(second);
}

}  // namespace

std::size_t BestPolicy::memory_bytes(const WarmStart& like) {
  return bytes_for<Copy>(weight_count(like), input_count(like));
}

Status BestPolicy::init(const WarmStart& like, Memory memory) {
  RUNG_TRY(like.check());
  RUNG_TRY(require(memory.data != nullptr && memory.bytes >= memory_bytes(like), Code::too_small,
                   "the best policy's memory"));
  Arena arena(memory);
  copy_ = Copy(arena, weight_count(like), input_count(like));
  const int inputs = policy_inputs(like);
  const int critic_only = copy_.mean.size() - inputs;
  view_ = like;
  view_.policy.weights = copy_.weights.first(like.policy.weights.size());
  view_.critic = copy_.weights.slice(like.policy.weights.size(), like.critic.size());
  view_.policy.normaliser = {copy_.mean.first(inputs), copy_.variance.first(inputs)};
  view_.critic_normaliser = {copy_.mean.slice(inputs, critic_only),
                             copy_.variance.slice(inputs, critic_only)};
  empty_ = initialised_ = true;
  return {};
}

Status BestPolicy::offer(float score, const WarmStart& snapshot) {
  RUNG_TRY(require(initialised_, Code::not_initialised, "the best policy"));
  RUNG_TRY(require(is_usable(score), Code::not_finite, "the score"));
  if (score < this->score()) return {};
  RUNG_TRY(snapshot.check());
  RUNG_TRY(snapshot.policy.shape.check_same(view_.policy.shape));
  RUNG_TRY(require(
      snapshot.critic.size() == view_.critic.size() && input_count(snapshot) <= copy_.mean.size(),
      Code::wrong_shape, "the critic"));
  const Normaliser& normaliser = snapshot.policy.normaliser;
  join(copy_.weights, snapshot.policy.weights, snapshot.critic);
  join(copy_.mean, normaliser.mean, snapshot.critic_normaliser.mean);
  join(copy_.variance, normaliser.variance, snapshot.critic_normaliser.variance);
  view_.value_unit = snapshot.value_unit;
  view_.observations = std::min(snapshot.observations, WarmStart::kManyObservations);
  normalised_ = !normaliser.mean.empty();
  ++revision_;
  score_ = score;
  empty_ = false;
  return {};
}

WarmStart BestPolicy::get() const {
  if (empty_ || !initialised_) return {{view_.policy.shape, {}, {}}};
  WarmStart best = view_;
  if (!normalised_) best.policy.normaliser = best.critic_normaliser = {};
  return best;
}

void BestPolicy::fields(Archive& archive) {
  archive.guard(initialised_);
  const bool kept = archive.section("best policy", 1, [&] {
    view_.policy.shape.depend_on(archive);
    archive.field(empty_);
    archive.field(score_);
    archive.field(normalised_);
    archive.field(view_.observations, 0, WarmStart::kManyObservations);
    view_.value_unit.fields(archive);
    archive.steady_array(copy_.weights, revision_);
    archive.array(copy_.mean);
    archive.array(copy_.variance, 0.0F, 1e38F);
    if (archive.loading()) ++revision_;
  });
  if (!kept) clear();
}

}  // namespace rung
