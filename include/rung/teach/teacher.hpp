// The contract that every teacher keeps.
//
//   const Lesson lesson = teacher.next();       // Once per episode.
//   status = teacher.record(lesson, episode);   // Or abandon(lesson).
//   status = teacher.update(report);            // After each learner update.
//
// Any number of lessons may be out. Results may come however late and in any order, and before or
// after the update that scores them. A refused call changes nothing.
//
// This class checks every input and joins the parts that all teachers share: the ledger, the
// judge of success, the operator's limits, the aim, and the tree of weights. To write a teacher,
// derive from Rule in rule.hpp and override the hooks below; docs/writing-a-teacher.md shows how.
#pragma once

#include <algorithm>

#include "rung/teach/aim.hpp"
#include "rung/teach/ledger.hpp"
#include "rung/teach/success.hpp"
#include "rung/teach/sum_tree.hpp"
#include "rung/teach/teacher_config.hpp"

namespace rung {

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

  // The same for many lessons at once. If one result is refused, none is recorded.
  Status next_all(Span<Lesson> lessons);
  Status record_all(Span<const Lesson> lessons, Span<const Episode> episodes);
  Status record_all(const ResultBatch& batch);
  Status abandon_all(const ResultBatch& batch);

  // For a finite space, the distribution that the next lesson's task comes from. A teacher that
  // holds a task shows the distribution that it was drawn from.
  Status probabilities(Span<float> out) const;
  // For any space, a task drawn as next() would draw it, without changing the teacher.
  Task preview(Rng& rng) const;

  // Rules a task of a finite space out or back in. The last one cannot be ruled out.
  Status allow(int task, bool permitted);
  // Confines tasks to a part of the box.
  Status confine(Span<const float> low, Span<const float> high);
  // Each replaces the aim; giving the same one again changes nothing. An empty region aims at the
  // whole space.
  Status set_target(const Task& task);
  Status set_region(const Region& region);

  // Episodes to run on the target before the next update(), for Report::trajectories. Only a
  // model made for that context asks for any.
  virtual int wanted_trajectories() const { return 0; }

  bool initialised() const { return initialised_; }
  const char* name() const { return traits_->name; }
  Needs needs() const { return traits_->needs; }
  const TaskSpace& space() const { return space_; }
  const Limits& limits() const { return parts_.limits; }
  bool allowed(int task) const { return limits().tasks().contains(task); }
  const Aim& aim() const { return parts_.aim; }
  // Whether the aim is one task. target() is that task, or else the aim's centre.
  bool has_target() const { return aim().kind() == AimKind::task; }
  Task target() const { return initialised_ ? aim().centre() : Task(); }
  const SuccessJudge& judge() const { return judge_; }
  std::uint64_t lessons_issued() const { return parts_.ledger.issued(); }
  // About how many lessons run at once: exactly 1 with one environment.
  float concurrency() const { return parts_.ledger.concurrency(); }

  void fields(Archive& archive);
  // For a rule's own fields: stores a dimension's bounds. Gives {a, b} such that a value u that was
  // scaled to the stored bounds is a u + b when scaled to the present ones.
  std::array<float, 2> unit_fields(Archive& archive, int dim) const;

 protected:
  // ---- Hooks. A rule overrides those that it needs. Their input has been checked.

  // Follows Rule::start(), for work that needs much stack.
  virtual void on_start() {}
  // Chooses a task without changing anything: by the weights in a finite space, and uniformly in a
  // box. A finite space's task must be allowed; a point is clipped to the limits afterwards.
  virtual Lesson draw(Rng& rng) const;
  // The lesson that next() gives. Override it if issuing one changes the rule's state. The
  // lesson's number is lessons_issued(). Upper bits that it sets in `serial` are kept.
  virtual Lesson issue() { return draw(rng_); }
  // What probabilities() shows, as weights of 0 or more. Only a rule that draws for itself in a
  // finite space overrides it.
  virtual void weigh(Span<float> weights) const;
  // A lesson's origin comes from the caller, so check it before using it as an index.
  virtual void on_record(const Lesson& /*lesson*/, const Result& /*result*/) {}
  virtual void on_abandon(const Lesson& /*lesson*/, std::uint64_t /*number*/) {}
  // It may refuse, and must then have changed nothing.
  virtual Status on_update(const Report& /*report*/) { return {}; }
  virtual bool on_work(int /*slices*/) { return false; }
  // The operator has ruled `task` out or in. The weights already know. Take O(log N) at most.
  virtual void on_allow(int /*task*/) {}
  virtual void on_confine() {}
  // Refuses a new aim that the rule cannot serve. `target` is null for a region.
  virtual Status check_aim(const Task* /*target*/) const { return {}; }
  virtual void on_aim() {}
  // Lists what the rule has learned, beside the weights, for checkpoints. It lies in a section
  // whose version is that of the traits. If that does not fit, the rule stays as it was.
  virtual void own_fields(Archive& /*archive*/) {}
  // Follows every load. The limits, the aim and the space may differ from those of the save.
  virtual void on_load() {}

  // ---- Helpers for rules.

  Rng& rng() { return rng_; }
  int allowed_count() const { return limits().tasks().size(); }
  std::uint64_t number_of(std::uint64_t serial) const { return parts_.ledger.number_of(serial); }
  Lesson lesson_for(int task, float probability) const;
  Lesson draw_uniform(Rng& rng) const { return limits().draw(rng); }
  // The part of the aim's bounds that the limits leave, or else the allowed value nearest them.
  Interval aimed_bounds(int dim) const;
  // Lists the fields of a task of this space.
  void task_fields(Archive& archive, Task& task) const;

  // The weights of a finite space's tasks, unless the traits say Drawing::own. Tasks are drawn in
  // proportion to them, and uniformly while no allowed task has any.
  const SumTree& weights() const { return parts_.weights; }
  // Gives a share of the draws to a uniform choice.
  void set_exploration(float share) { exploration_ = share; }
  // The lesson at a point in [0, 1) of that distribution.
  Lesson lesson_at(float point, Rng& rng) const;

  // ---- For storage.hpp.

  struct Parts {
    Ledger ledger;
    Limits limits;
    Aim aim;
    SumTree weights;

    constexpr Parts() = default;
    constexpr Parts(Arena& arena, const TeacherSize& size, Drawing drawing)
        : ledger(arena, size.open_words()),
          limits(arena, size),
          aim(arena, size),
          weights(arena, drawing == Drawing::by_weights ? size.tasks : 0, limits.tasks()) {}
  };

  // Not inline, so that a static teacher lies in .bss instead of being copied from flash.
  Teacher();
  ~Teacher() = default;

  static Status check_base(const TeacherTraits& traits, const TeacherConfig& config,
                           const TaskSpace& space, const TeacherSize& size);
  static constexpr std::size_t base_bytes(const TeacherTraits& traits, const TeacherSize& size) {
    Arena arena;
    static_cast<void>(Parts(arena, size, traits.drawing));
    static_cast<void>(arena.take<float>(2 * size.dims));  // The space's bounds.
    return arena.bytes();
  }
  void start_base(const TeacherTraits& traits, const TeacherConfig& config, const TaskSpace& space,
                  const TeacherSize& size, Arena& arena);

 private:
  Status check_open(const Lesson& lesson, std::uint64_t& number) const;
  Status check_all_open(const ResultBatch& batch);
  void accept(const Lesson& lesson, const Episode& episode, std::uint64_t number);
  float chance_of(int task) const;
  std::uint64_t seed_for(const TeacherConfig& config);
  void finish_boot();
  void rule_fields(Archive& archive);
  void fields_of_format_1(Archive& archive);

  const TeacherTraits* traits_;
  TaskSpace space_;
  Parts parts_;
  SuccessJudge judge_;
  Rng rng_;
  float exploration_ = 0.0F;
  std::uint32_t unseeded_place_ = 0;  // Among the program's teachers that were given no seed.
  // To tell at a load what the program asks for from what an operator changed while it ran:
  // fingerprints of the config's aim, and of the limits before the first lesson or load.
  std::uint32_t configured_aim_ = 0;
  std::uint32_t boot_limits_ = 0;
  bool limits_given_ = false;
  bool booted_ = false;
  bool initialised_ = false;
};

}  // namespace rung
