#include "rung/teach/plr.hpp"

namespace rung {

Status PlrCore::check(const PlrConfig& /*config*/, const TaskSpace& /*space*/,
                      const TeacherSize& size) {
  return require(size.capacity >= 1, Code::out_of_range, "capacity");
}

void PlrCore::start(const PlrConfig& config, const Buffers& buffers) {
  memory_ = buffers;
  memory_.buffer.start(config.beta, config.rho);
  score_ = config.score;
  replay_probability_ = config.replay_probability;
  waiting_count_ = 0;
}

bool PlrCore::replaying() const {
  const int reachable =
      space().finite() ? std::min(buffer().capacity(), allowed_count()) : buffer().capacity();
  return 2 * buffer().size() >= reachable;
}

bool PlrCore::permits(const Task& task) const {
  if (!space().contains(task)) return false;
  if (space().finite()) return allowed(task.index);
  Task clipped = task;
  clip(clipped);
  return clipped.context == task.context;
}

void PlrCore::weigh(Span<float> weights) const {
  weights.fill((1.0F - replay_share()) / static_cast<float>(allowed_count()));
  for (int rank = 0; rank < buffer().size(); ++rank) {
    weights[buffer().levels().index(buffer().slot_at(rank))] +=
        replay_share() * buffer().probability_at(rank, lessons_issued());
  }
}

Lesson PlrCore::draw(Rng& rng) const {
  Lesson lesson;
  if (rng.chance(replay_share())) {
    lesson.slot = buffer().draw(rng, lessons_issued());
    lesson.task = buffer().levels().get(space(), lesson.slot);
  } else {
    lesson.task = new_level(rng).task;
    lesson.slot = buffer().find(lesson.task, LevelBuffer::kNoSlot);
  }
  if (!space().finite()) return lesson;
  lesson.probability = (1.0F - replay_share()) / static_cast<float>(allowed_count());
  if (lesson.slot != LevelBuffer::kNoSlot)
    lesson.probability += replay_share() * buffer().probability(lesson.slot, lessons_issued());
  return lesson;
}

void PlrCore::on_issue(const Lesson& lesson) {
  if (lesson.slot != LevelBuffer::kNoSlot) memory_.buffer.mark_played(lesson.slot, lesson.serial);
}

void PlrCore::on_record(const Lesson& lesson, const Episode& /*episode*/) {
  if (waiting_count_ == memory_.waiting_serials.size()) return;
  memory_.waiting_serials[waiting_count_] = lesson.serial;
  memory_.waiting_slots[waiting_count_] =
      std::clamp(lesson.slot, LevelBuffer::kNoSlot, buffer().capacity());
  memory_.waiting.set(waiting_count_++, lesson.task);
}

Status PlrCore::on_update(const Report& report) {
  int place = 0;
  for (const LessonScore& scored : *report.scores) {
    // Scores usually come in the order of the results, so the search goes on from the last one.
    int tried = 0;
    for (; tried < waiting_count_ && memory_.waiting_serials[place] != scored.serial; ++tried)
      place = (place + 1) % waiting_count_;
    if (tried == waiting_count_) continue;
    const Task level = memory_.waiting.get(space(), place);
    const float score = score_ == LevelScore::absolute ? scored.mean_absolute_advantage
                                                       : scored.mean_positive_advantage;
    const int slot = buffer().find(level, memory_.waiting_slots[place]);
    if (slot != LevelBuffer::kNoSlot) {
      memory_.buffer.rescore(slot, score);
    } else if (permits(level)) {
      memory_.buffer.offer(level, score, lessons_issued());
    }
  }
  waiting_count_ = 0;
  return {};
}

void PlrCore::on_operator_change() {
  memory_.buffer.filter(space(), [&](const Task& level) { return permits(level); });
}

void PlrCore::own_fields(Archive& archive) {
  memory_.buffer.fields(archive, space());
  archive.field(waiting_count_, 0, memory_.waiting_serials.size());
  archive.array(memory_.waiting_serials);
  archive.array(memory_.waiting_slots, LevelBuffer::kNoSlot, buffer().capacity());
  memory_.waiting.fields(archive, space());
}

}  // namespace rung
