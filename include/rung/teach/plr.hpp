// `plr`: Prioritized Level Replay (Jiang et al., 2021). It replays the levels whose last episode
// surprised the critic most. Until its buffer is half full, and now and then afterwards, it tries
// a new level instead. level_buffer.hpp has the replay distribution.
//
// A learner's score names its lesson only by the serial, and may come before or long after the
// result. So the serial's upper bits say which level it was, and nothing waits in a queue: they
// hold a finite space's task, or in a box the slot that was replayed or mutated. A new point of a
// box is drawn from a generator that is seeded by the lesson's number, and can be drawn again.
#pragma once

#include "rung/teach/level_buffer.hpp"
#include "rung/teach/rule.hpp"

namespace rung {

enum class LevelScore : std::uint8_t { absolute, positive };

struct PlrConfig : TeacherConfig {
  LevelScore score = LevelScore::absolute;
  float beta = 0.3F;
  float rho = 0.3F;
  float replay_probability = 0.8F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"score", 0, 1, "which mean advantage scores a level", "absolute|positive"},
          score);
    visit(Setting{"beta", 0.01F, 1000, "temperature over the ranks"}, beta);
    visit(Setting{"rho", 0, 1, "share of replays chosen by staleness"}, rho);
    visit(Setting{"replay_probability", 0, 1,
                  "probability of replaying instead of trying a new level"},
          replay_probability);
  }
};

struct PlrBuffers {
  LevelBuffer buffer;
  int capacity;  // As it was asked for.
  constexpr PlrBuffers(Arena& arena, const TeacherSize& size)
      : buffer(arena, size, size.finite() ? std::min(size.capacity, size.tasks) : size.capacity),
        capacity(size.capacity) {}
};

// What plr and accel share. Their capacity is the number of levels in the buffer.
class ReplayingTeacher : public Teacher {
 public:
  const LevelBuffer& buffer() const { return buffer_; }

 protected:
  ~ReplayingTeacher() = default;
  static Status check_capacity(const TeacherSize& size) {
    return require(size.capacity >= 1, Code::out_of_range, "capacity");
  }
  void start_replaying(const PlrConfig& config, const PlrBuffers& buffers);
  void weigh(Span<float> weights) const override;
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  Status on_update(const Report& report) override;
  void on_allow(int task) override;
  void on_confine() override;
  void own_fields(Archive& archive) override;
  void on_load() override;

  virtual bool replaying() const;
  // In a finite space: a level that is not a replay, and the probability that it is `task`.
  virtual int new_task(Rng& rng) const { return limits().tasks().draw(rng); }
  virtual float chance_as_new(int task) const;
  // In a box: the slot of the level that a new one is to be a mutation of, if any, and that
  // mutation.
  virtual int choose_parent(Rng& /*rng*/) const { return LevelBuffer::kNoSlot; }
  virtual Task mutated(const Task& parent, Rng& /*rng*/) const { return parent; }

  int draw_slot(Rng& rng) const { return buffer_.draw(rng, draws_); }
  // Empties the buffer, and puts this one level in it.
  void start_from(const Task& level);

 private:
  // How a point of a box came about.
  enum class Source : std::uint8_t { unknown, random, replay, mutation };
  static constexpr int kSources = 4;

  float replay_share() const { return replaying() ? replay_probability_ : 0.0F; }
  float chance_of(int task) const;
  Lesson draw_task(Rng& rng) const;
  Lesson draw_point(Rng& rng, Rng point_rng) const;
  Rng rng_for(std::uint64_t number) const { return Rng(point_seed_ + number, Stream::teacher); }
  void score_task(int task, float score);
  void score_point(int mark, std::uint64_t number, float score);
  void drop_forbidden_levels();

  LevelBuffer buffer_;
  std::uint64_t draws_ = 0;  // Lessons that have been drawn, by which staleness is measured.
  std::uint64_t point_seed_ = 0;
  // The last lesson before the box or its limits changed. Points up to it would now come out
  // differently.
  std::uint64_t last_of_old_box_ = 0;
  int capacity_ = 0;
  LevelScore score_ = LevelScore::absolute;
  float replay_probability_ = 0.0F;
};

class PlrCore : public Rule<PlrConfig, PlrBuffers, ReplayingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"plr", kAnySpace, kNeedsScores, 256, Drawing::own};

 protected:
  ~PlrCore() = default;
  Status check(const Config& /*config*/, const TaskSpace& /*space*/,
               const TeacherSize& size) const override {
    return check_capacity(size);
  }
  void start(const Config& config, const Buffers& buffers) override {
    start_replaying(config, buffers);
  }
};

template <class Tasks, int Levels = PlrCore::kTraits.default_capacity>
using Plr = Owning<PlrCore, Tasks, Levels>;

}  // namespace rung
