// The contract that every teacher keeps.
//
//   const Lesson lesson = teacher.next();       // Once per episode.
//   status = teacher.record(lesson, episode);   // Or abandon(lesson).
//   status = teacher.update(report);            // After each learner update.
//
// Results may come late and in any order. Each lesson is accepted once: a second result is
// refused as `repeated`, and one that open_lessons newer lessons have overtaken as `stale`.
// A refused call changes nothing.
//
// This class checks every input and keeps the operator's limits. A teacher's core derives from it
// and holds only its rule; storage.hpp says what else a core declares.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/core/random.hpp"
#include "rung/core/settings.hpp"
#include "rung/teach/lesson.hpp"
#include "rung/teach/task_space.hpp"

namespace rung {

// What every teacher's config starts with.
struct TeacherConfig {
  std::uint64_t seed = 0;
  std::optional<Task> target;

  template <class Visit>
  void settings(Visit&& /*visit*/) {}
};

// The kinds of task space that a teacher can work in.
struct Spaces {
  bool discrete = false;
  bool box = false;
  bool instances = false;

  constexpr bool has(SpaceKind kind) const {
    return kind == SpaceKind::discrete ? discrete : kind == SpaceKind::box ? box : instances;
  }
};
inline constexpr Spaces kAnySpace{true, true, true};
inline constexpr Spaces kFiniteSpaces{true, false, true};

struct TeacherTraits {
  const char* name;
  Spaces spaces;
  Needs needs{};
  int default_capacity = 0;  // 0 if the teacher has no capacity.
};

inline constexpr int kDefaultOpenLessons = 1024;

// All that a teacher's memory depends on.
struct TeacherSize : SpaceShape {
  int capacity = 0;  // Of its history, buffer or model: each teacher says which.
  int open_lessons = kDefaultOpenLessons;  // Rounded up to a power of two, from 32.

  constexpr int open_words() const {
    int words = 1;
    while (32 * words < open_lessons) words *= 2;
    return words;
  }

  Status check() const;
};

class Teacher {
 public:
  Teacher(const Teacher&) = delete;
  Teacher& operator=(const Teacher&) = delete;

  // Before init() succeeds, the lesson has serial 0 and is refused by record().
  Lesson next();
  Status record(const Lesson& lesson, const Episode& episode);
  // Closes a lesson that has no result, as after an emergency stop.
  Status abandon(const Lesson& lesson);
  Status update(const Report& report);
  // Advances a long job, such as a refit, by at most `slices`. True while more remains. Calling
  // it is optional: it moves work out of the other calls.
  bool work(int slices = 1);

  // For a finite space, the distribution that the next lesson's task comes from. A teacher that
  // holds a task shows the distribution that it was drawn from.
  Status probabilities(Span<float> out) const;
  // For any space, a task drawn as next() would draw it, without changing the teacher.
  Task preview(Rng& rng) const;

  // Rules a task of a finite space out or back in. The last one cannot be ruled out.
  Status allow(int task, bool permitted);
  // Confines tasks to a part of the box.
  Status confine(Span<const float> low, Span<const float> high);
  Status set_target(const Task& task);

  // Episodes to run on the target before the next update(), for Report::trajectories. Only a
  // model made for that context asks for any.
  virtual int wanted_trajectories() const { return 0; }

  bool initialised() const { return initialised_; }
  const char* name() const { return traits_->name; }
  Needs needs() const { return traits_->needs; }
  const TaskSpace& space() const { return space_; }
  bool has_target() const { return has_target_; }
  Task target() const;
  bool allowed(int task) const { return base_.ruled_out[task] == 0; }

  void fields(Archive& archive);

 protected:
  struct BaseBuffers {
    Span<std::uint32_t> open;  // A bit for each of the latest lessons.
    Span<std::uint8_t> ruled_out;
    Span<float> chances;  // Scratch.
    Span<float> low, high, limit_low, limit_high, target;

    constexpr BaseBuffers() = default;
    constexpr BaseBuffers(Arena& arena, const TeacherSize& size)
        : open(arena.take<std::uint32_t>(size.open_words())),
          ruled_out(arena.take<std::uint8_t>(size.tasks)),
          chances(arena.take<float>(size.tasks)),
          low(arena.take<float>(size.dims)),
          high(arena.take<float>(size.dims)),
          limit_low(arena.take<float>(size.dims)),
          limit_high(arena.take<float>(size.dims)),
          target(arena.take<float>(size.dims)) {}
  };

  // What a core gets unless it declares its own.
  using Config = TeacherConfig;
  struct Buffers {
    constexpr Buffers(Arena& /*arena*/, const TeacherSize& /*size*/) {}
  };
  static Status check(const TeacherConfig& /*config*/, const TaskSpace& /*space*/,
                      const TeacherSize& /*size*/) {
    return {};
  }
  void start(const TeacherConfig& /*config*/, const Buffers& /*buffers*/) {}
  void on_start() {}

  // Not inline, so that a static teacher lies in .bss instead of being copied from flash.
  Teacher();
  ~Teacher() = default;

  static Status check_base(const TeacherTraits& traits, const TeacherConfig& config,
                           const TaskSpace& space, const TeacherSize& size);
  void start_base(const TeacherTraits& traits, const TeacherConfig& config, const TaskSpace& space,
                  const BaseBuffers& buffers);

  // The rule. weigh() gives each task of a finite space a weight of 0 or more; ruled-out tasks
  // are then dropped, and if nothing is left the choice is uniform. draw() follows those
  // weights, or is uniform in a box. It must return an allowed task of a finite space; a point is
  // clipped to the operator's limits afterwards.
  virtual void weigh(Span<float> weights) const;
  virtual Lesson draw(Rng& rng) const;
  // The lesson that next() gives, for a rule whose lessons are not independent draws.
  virtual Lesson issue() { return draw(rng_); }

  // Notices, after the input has been checked. A lesson's slot and note come from the caller, so
  // check them before use. on_update() may refuse, and must then have changed nothing.
  virtual void on_issue(const Lesson& /*lesson*/) {}
  virtual void on_record(const Lesson& /*lesson*/, const Episode& /*episode*/) {}
  virtual void on_abandon(const Lesson& /*lesson*/) {}
  virtual Status on_update(const Report& /*report*/) { return {}; }
  virtual bool on_work(int /*slices*/) { return false; }
  virtual void on_operator_change() {}
  virtual void own_fields(Archive& /*archive*/) {}

  // Helpers for rules.
  Rng& rng() { return rng_; }
  int allowed_count() const { return allowed_count_; }
  std::uint64_t lessons_issued() const { return issued_; }
  Lesson lesson_for(int task, float probability) const;
  Lesson draw_uniform(Rng& rng) const;
  // The task of a finite space at this point in [0, 1) of the distribution.
  Lesson lesson_at(float point) const;
  // A float for each task of a finite space, which draw() overwrites.
  Span<float> scratch() const { return base_.chances; }
  // Turns weights into probabilities over the allowed tasks.
  void normalise(Span<float> weights) const;
  // The same, and then gives a share of the probability to a uniform choice.
  void add_exploration(Span<float> weights, float share) const;
  // The same from scores: a softmax, or at temperature 0 the highest ones alone.
  void favour_highest(Span<float> scores, float temperature, float exploration) const;
  // The operator's limits on a box, and clipping a point to them.
  std::array<float, 2> limits(int dim) const {
    return {base_.limit_low[dim], base_.limit_high[dim]};
  }
  void clip(Task& task) const;
  // Lists the fields of a task of this space.
  void task_fields(Archive& archive, Task& task) const;

 private:
  Status check_open(const Lesson& lesson) const;
  void set_open(std::uint64_t serial, bool open);
  std::uint32_t window() const { return 32U * static_cast<std::uint32_t>(base_.open.size()); }
  void store_target(const Task& task);

  const TeacherTraits* traits_;
  TaskSpace space_;
  BaseBuffers base_;
  Rng rng_;
  std::uint64_t issued_ = 0;
  int allowed_count_ = 0;
  int target_index_ = 0;
  bool has_target_ = false;
  bool initialised_ = false;
};

}  // namespace rung
