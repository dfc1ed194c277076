// What happened in one lifetime, in order. Meta-training learns from these, and a log file holds
// the same events, a row each.
#pragma once

#include "rung/core/arena.hpp"
#include "rung/teach/lesson.hpp"
#include "rung/teach/task_groups.hpp"

namespace rung {

enum class EventKind : std::int32_t {
  episode,     // A training episode: task, probability, value (its return), success, steps.
  update,      // A learner update: losses.
  validation,  // After a hold of updates: task, its mean return before and (value) after.
  trajectory,  // An encoding of validation trajectories, which the next update reported.
  solved,      // The target was reached.
};

// Laid out as the C API's rung_event.
struct Event {
  EventKind kind = EventKind::episode;
  std::int32_t success = 0;
  int steps = 0;
  float probability = 0.0F;
  float value = 0.0F;
  float before = 0.0F;
  Losses losses{};
  Task task{};  // A trajectory's encoding is in its context.
};

int count_events(Span<const Event> events, EventKind kind);

struct LifetimeRecord {
  std::uint64_t seed = 0;
  std::optional<Task> target;
  Span<const Event> events;

  TaskGroups groups(const TaskSpace& space) const { return {space, target ? &*target : nullptr}; }
  // The events before the first `solved` one, or all of them.
  Span<const Event> until_solved() const;
  bool solved() const { return until_solved().size() < events.size(); }
  bool reports_success() const;
  // Refuses tasks outside the space, and numbers that are not usable.
  Status check(const TaskSpace& space) const;
};

// Receives a lifetime's events.
class Recorder {
 public:
  virtual Status add(const Event& event) = 0;

 protected:
  ~Recorder() = default;
};

// Keeps them in memory that the caller owns.
class FixedRecorder final : public Recorder {
 public:
  explicit FixedRecorder(Span<Event> room) : room_(room) {}

  Status add(const Event& event) override {
    RUNG_TRY(require(size_ < room_.size(), Code::too_small, "the room for a lifetime's events"));
    room_[size_++] = event;
    return {};
  }
  Span<const Event> events() const { return room_.first(size_); }

 private:
  Span<Event> room_;
  int size_ = 0;
};

}  // namespace rung
