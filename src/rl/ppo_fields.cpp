// What a learner stores:
//
//   "learner"       weights, normaliser, the critic's unit, counters   the networks must be the
//   same
//     "optimiser"   Adam's moments
//     "rollout"     steps, episodes and any update under way           the buffers must be the same
#include "rung/rl/ppo_core.hpp"

namespace rung {
namespace {

void loss_fields(Archive& archive, Losses& losses) {
  archive.field(losses.policy);
  archive.field(losses.value);
  archive.field(losses.entropy);
}

}  // namespace

void PpoCore::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  if (archive.migrating()) return fields_of_format_1(archive);
  archive.section("learner", 1, Keep::essential, [&] {
    learned_fields(archive);
    parts_.update.optimiser_fields(archive);
    if (!archive.section("rollout", 1, Keep::in_flight, [&] { in_flight_fields(archive); }))
      forget_in_flight();
  });
}

void PpoCore::learned_fields(Archive& archive) {
  size_.policy().depend_on(archive);
  archive.depends_on("kCriticOnlyInputs", size_.critic_only_inputs);
  archive.steady_array(parts_.weights, revision_);
  archive.field(normalising_);
  parts_.moments.fields(archive);
  parts_.update.lasting_fields(archive);
  action_rng_.fields(archive);
  archive.field(updates_);
  if (!archive.loading()) return;
  ++revision_;
  normalising_ = normalising_ && size_.observation.kinds == 0;
  settle_value_unit();
}

// Format 1 ended in this same list.
void PpoCore::in_flight_fields(Archive& archive) {
  archive.depends_on("environments", size_.environments);
  archive.depends_on("rollout_steps", size_.rollout_steps);
  archive.depends_on("rollout_episodes", size_.most_episodes());
  archive.depends_on("sequence_steps", size_.sequence_length());
  archive.depends_on("interruptible", size_.interruptible);
  if (!archive.migrating()) {
    archive.array(parts_.acting_copy);
    archive.field(decided_together_);
  }
  parts_.actor.fields(archive);
  archive.array(parts_.pending, kRecorded);
  parts_.latest.fields(archive, size_.environments);
  archive.array(parts_.latest_states);

  bool due = update_due();
  const bool stored_due = archive.field(due);
  const bool under_way = parts_.update.progress_fields(archive, size_.step_capacity());
  archive.expect(stored_due || !under_way);
  parts_.rollout.fields(archive, !stored_due);
  if (archive.loading()) {
    update_due_ = stored_due;
    acting_on_copy_ = under_way && size_.interruptible;
  }
}

void PpoCore::forget_in_flight() {
  parts_.pending.fill(kIdle);
  for (int environment = 0; environment < size_.environments; ++environment)
    forget_episode(environment);
  parts_.update.forget_progress();
  parts_.rollout.reset();
  release_weights();
}

// Format 1 tells whether the learner normalised, and whether it was interruptible, only through
// its fingerprint. Today's settings are tried first.
void PpoCore::fields_of_format_1(Archive& archive) {
  const int differences = archive.guess(4);
  const bool normalised = config_.normalise_observations != (differences % 2 == 1);
  const bool interruptible = size_.interruptible != (differences >= 2);
  archive.label("ppo");
  for (const int width : size_.hidden.of) archive.shape(width);
  archive.shape(static_cast<int>(size_.activation));
  archive.shape(size_.sequence_length());
  archive.shape(normalised ? 1 : 0);
  archive.array(parts_.weights);
  parts_.moments.fields(archive);
  if (interruptible && size_.interruptible) {
    archive.array(parts_.acting_copy);
  } else {
    archive.skip_array(interruptible ? size_.policy().weight_count() : 0, sizeof(float));
    if (archive.loading())
      parts_.acting_copy.copy_from(parts_.weights.first(parts_.acting_copy.size()));
  }
  action_rng_.fields(archive);
  archive.field(updates_);
  in_flight_fields(archive);
  if (!archive.loading()) return;
  ++revision_;
  normalising_ = normalised && size_.observation.kinds == 0;
  parts_.update.value_unit() = {};  // Its critic counted in the reward's own unit.
  parts_.update.rewards() = {};
  if (parts_.moments.count() > 0) quieten_constant_inputs();
}

void PpoUpdate::lasting_fields(Archive& archive) {
  unit_.fields(archive);
  rewards_.fields(archive);
  rng_.fields(archive);
}

void PpoUpdate::optimiser_fields(Archive& archive) {
  if (!archive.section("optimiser", 1, [&] { adam_.fields(archive); })) adam_.reset();
}

bool PpoUpdate::progress_fields(Archive& archive, int rollout_capacity) {
  constexpr int kMost = 1 << 30;
  if (archive.migrating()) rng_.fields(archive);
  const Stage stage = archive.field(stage_, Stage::step);
  archive.field(epoch_, 0, kMost);
  archive.field(minibatch_, 0, rollout_capacity);
  const bool among_weights = stage == Stage::step && !archive.migrating();
  archive.field(cursor_, 0, among_weights ? gradients_.size() : rollout_capacity);
  archive.field(minibatch_steps_, 0, rollout_capacity);
  archive.field(applied_, 0, kMost);
  archive.field(scale_.shift);
  archive.field(scale_.factor);
  loss_fields(archive, minibatch_sums_.losses);
  archive.field(minibatch_sums_.kl);
  loss_fields(archive, total_.losses);
  archive.field(total_.steps);
  archive.array(gradients_);
  if (archive.migrating()) {
    adam_.fields(archive);
    if (archive.loading()) {
      // It took a step in one slice, left the cursor behind between stages, and kept no statistics.
      if (stage != Stage::values && stage != Stage::gradient) cursor_ = 0;
      minibatch_sums_.clipped = total_.clipped = total_.kl = explained_variance_ = 0.0F;
    }
  } else {
    for (float* value : {&gradient_factor_, &minibatch_sums_.clipped, &total_.kl, &total_.clipped,
                         &explained_variance_})
      archive.field(*value);
  }
  return stage != Stage::done;
}

// Format 1 is the same list, but its buffers had no room for the rest of a batch.
void Rollout::fields(Archive& archive, bool must_have_room) {
  const int absent = archive.migrating() ? trajectories_.running.size() - 1 : 0;
  const int capacity = rewards_.size() - absent;
  const int episodes = trajectories_.ended.size() - absent;
  const int state_size = sequences_.state_size;
  const int state_rows = state_size > 0 ? sequences_.states.size() / state_size - absent : 2;
  const int last = capacity - 1;
  const int spare = must_have_room ? 1 : 0;

  const int size = archive.field(size_, 1 - spare, capacity - spare);
  const int sequences = archive.field(sequences_.count, 1 - spare, size);
  archive.field(sequences_.state_count, 1, state_rows - spare);
  const int ended = archive.field(trajectories_.ended_count, 0, episodes - spare);
  archive.field(trajectories_.score_count, 0, episodes);
  decisions_.fields(archive, action_, capacity);
  archive.array(rewards_.first(capacity));
  archive.rows(capacity, [&](int step) {
    const int next = archive.field(successors_[step], kNoStep, last);
    archive.expect(step >= size || next == kNoStep || (next > step && next < size));
    archive.expect(archive.field(sequences_.starts[step], 0, last) < size || step >= sequences);
  });
  if (repeats_.noticed()) {
    archive.array(repeats_.originals.first(capacity), 0, last);
  } else {
    archive.array(sequences_.state_rows.first(state_size > 0 ? capacity : 0), 0, state_rows - 1);
  }
  archive.array(repeats_.table, kNoStep, last);
  archive.array(sequences_.states.first(state_rows * state_size));
  for (Trajectory& trajectory : trajectories_.running) trajectory.fields(archive, size);
  archive.rows(episodes,
               [&](int i) { trajectories_.ended[i].fields(archive, i < ended ? size : capacity); });
  archive.rows(episodes, [&](int i) {
    LessonScore& score = trajectories_.scores[i];
    archive.field(score.serial);
    archive.field(score.mean_absolute_advantage);
    archive.field(score.mean_positive_advantage);
  });
}

}  // namespace rung
