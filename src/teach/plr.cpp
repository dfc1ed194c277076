#include "rung/teach/plr.hpp"

namespace rung {
namespace {

constexpr int kNoSlot = LevelBuffer::kNoSlot;

std::uint64_t to_serial(int mark) {
  return static_cast<std::uint64_t>(mark) << Ledger::kNumberBits;
}
int mark_in(std::uint64_t serial) { return static_cast<int>(serial >> Ledger::kNumberBits); }

}  // namespace

void ReplayingTeacher::start_replaying(const PlrConfig& config, const PlrBuffers& buffers) {
  buffer_ = buffers.buffer;
  buffer_.start(config.beta, config.rho);
  point_seed_ = std::uint64_t{rng().bits()} << 32U;
  draws_ = last_of_old_box_ = 0;
  capacity_ = buffers.capacity;
  score_ = config.score;
  replay_probability_ = config.replay_probability;
}

bool ReplayingTeacher::replaying() const {
  const int reachable =
      space().finite() ? std::min(buffer_.capacity(), allowed_count()) : buffer_.capacity();
  return 2 * buffer_.size() >= reachable;
}

float ReplayingTeacher::chance_as_new(int /*task*/) const {
  return 1.0F / static_cast<float>(allowed_count());
}

float ReplayingTeacher::chance_of(int task) const {
  const int slot = buffer_.find(task);
  const float as_replay = slot != kNoSlot ? buffer_.probability(slot, draws_) : 0.0F;
  return (1.0F - replay_share()) * chance_as_new(task) + replay_share() * as_replay;
}

void ReplayingTeacher::weigh(Span<float> weights) const {
  for (int task = 0; task < weights.size(); ++task) weights[task] = chance_of(task);
}

Lesson ReplayingTeacher::draw(Rng& rng) const {
  return space().finite() ? draw_task(rng) : draw_point(rng, Rng(rng.bits()));
}

Lesson ReplayingTeacher::issue() {
  const std::uint64_t number = lessons_issued();
  const Lesson lesson = space().finite() ? draw_task(rng()) : draw_point(rng(), rng_for(number));
  draws_ = number;
  if (lesson.origin != kNoSlot) buffer_.mark_played(lesson.origin, number);
  return lesson;
}

// A lesson's origin is the slot that it plays or mutates.
Lesson ReplayingTeacher::draw_task(Rng& rng) const {
  const int task = rng.chance(replay_share()) ? buffer_.levels().index(buffer_.draw(rng, draws_))
                                              : new_task(rng);
  return {space().task(task), to_serial(task + 1), chance_of(task), buffer_.find(task)};
}

Lesson ReplayingTeacher::draw_point(Rng& rng, Rng point_rng) const {
  const bool replay = rng.chance(replay_share());
  const int slot = replay ? buffer_.draw(rng, draws_) : choose_parent(rng);
  if (slot == kNoSlot)
    return {draw_uniform(point_rng).task, to_serial(static_cast<int>(Source::random))};
  const Task level = buffer_.levels().get(space(), slot);
  const int mark = kSources * slot + static_cast<int>(replay ? Source::replay : Source::mutation);
  return {replay ? level : mutated(level, point_rng), to_serial(mark), 0.0F, slot};
}

Status ReplayingTeacher::on_update(const Report& report) {
  for (const LessonScore& scored : *report.scores) {
    // A learner that was given no serial reports 0.
    const std::uint64_t number = number_of(scored.serial);
    if (number == 0) continue;
    const float score = score_ == LevelScore::absolute ? scored.mean_absolute_advantage
                                                       : scored.mean_positive_advantage;
    if (space().finite()) {
      score_task(mark_in(scored.serial) - 1, score);
    } else {
      score_point(mark_in(scored.serial), number, score);
    }
  }
  return {};
}

void ReplayingTeacher::score_task(int task, float score) {
  if (!limits().permit(task)) return;
  const int slot = buffer_.find(task);
  if (slot != kNoSlot) return buffer_.rescore(slot, score);
  buffer_.offer(space(), task, score, draws_);
}

void ReplayingTeacher::score_point(int mark, std::uint64_t number, float score) {
  const auto source = static_cast<Source>(mark % kSources);
  const int slot = mark / kSources;
  if (source == Source::replay && buffer_.unchanged_since(slot, number))
    buffer_.rescore(slot, score);
  if (number <= last_of_old_box_) return;
  Rng point_rng = rng_for(number);
  if (source == Source::random) buffer_.offer(space(), draw_uniform(point_rng).task, score, draws_);
  if (source != Source::mutation) return;
  if (const std::optional<Task> parent = buffer_.recall(space(), slot, number))
    buffer_.offer(space(), mutated(*parent, point_rng), score, draws_);
}

void ReplayingTeacher::on_allow(int task) {
  if (buffer_.find(task) != kNoSlot) drop_forbidden_levels();
}

void ReplayingTeacher::on_confine() {
  last_of_old_box_ = lessons_issued();
  drop_forbidden_levels();
}

void ReplayingTeacher::start_from(const Task& level) {
  buffer_.filter(space(), draws_, [](const Task& /*level*/) { return false; });
  buffer_.offer(space(), level, 0.0F, draws_);
}

void ReplayingTeacher::drop_forbidden_levels() {
  buffer_.filter(space(), draws_, [&](const Task& level) { return limits().permit(level); });
}

void ReplayingTeacher::own_fields(Archive& archive) {
  buffer_.fields(archive);
  if (archive.migrating()) {
    // Format 1 queued the results that waited for their scores. Those scores are passed over.
    const int room = std::max(capacity_, 256);
    int waiting = 0;
    archive.field(waiting, 0, room);
    archive.skip_array(room, sizeof(std::uint64_t));
    archive.skip_array(room, sizeof(int));
    archive.skip_array(space().finite() ? room : 0, sizeof(int));
    archive.skip_array(space().finite() ? 0 : room * space().dims, sizeof(float));
    return;
  }
  archive.field(point_seed_);
  archive.field(last_of_old_box_);
  for (int dim = 0; dim < space().dims; ++dim) {
    Interval saved = limits().bounds(dim);
    archive.array(saved);
    if (archive.loading() && saved != limits().bounds(dim)) last_of_old_box_ = lessons_issued();
  }
}

void ReplayingTeacher::on_load() {
  draws_ = lessons_issued();
  drop_forbidden_levels();
}

}  // namespace rung
