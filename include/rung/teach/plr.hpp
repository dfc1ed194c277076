// `plr`: Prioritized Level Replay (Jiang et al., 2021). It replays the levels whose last episode
// surprised the critic most. Until its buffer is half full, and now and then afterwards, it tries
// a new level instead. level_buffer.hpp has the replay distribution.
#pragma once

#include "rung/teach/level_buffer.hpp"
#include "rung/teach/storage.hpp"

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
    visit(Setting{"replay_probability", 0, 1, "of replaying instead of trying a new level"},
          replay_probability);
  }
};

// Its capacity is the number of levels in the buffer. It is also the most results between two
// updates that are scored, if that is above 256.
class PlrCore : public Teacher {
 public:
  static constexpr TeacherTraits kTraits{"plr", kAnySpace, kNeedsScores, 256};
  using Config = PlrConfig;

  const LevelBuffer& buffer() const { return memory_.buffer; }

 protected:
  struct Buffers {
    LevelBuffer buffer;
    // The results that wait for their scores.
    Span<std::uint64_t> waiting_serials;
    Span<int> waiting_slots;
    TaskList waiting;

    constexpr Buffers() = default;
    constexpr Buffers(Arena& arena, const TeacherSize& size)
        : buffer(arena, size, size.finite() ? std::min(size.capacity, size.tasks) : size.capacity),
          waiting_serials(arena.take<std::uint64_t>(std::max(size.capacity, 256))),
          waiting_slots(arena.take<int>(std::max(size.capacity, 256))),
          waiting(arena, size, std::max(size.capacity, 256)) {}
  };

  ~PlrCore() = default;
  static Status check(const PlrConfig& config, const TaskSpace& space, const TeacherSize& size);
  void start(const PlrConfig& config, const Buffers& buffers);
  void weigh(Span<float> weights) const override;
  Lesson draw(Rng& rng) const override;
  void on_issue(const Lesson& lesson) override;
  void on_record(const Lesson& lesson, const Episode& episode) override;
  Status on_update(const Report& report) override;
  void on_operator_change() override;
  void own_fields(Archive& archive) override;

  // A level that is not replayed.
  virtual Lesson new_level(Rng& rng) const { return draw_uniform(rng); }
  bool replaying() const;
  bool permits(const Task& task) const;

 private:
  float replay_share() const { return replaying() ? replay_probability_ : 0.0F; }

  Buffers memory_;
  LevelScore score_ = LevelScore::absolute;
  float replay_probability_ = 0.0F;
  int waiting_count_ = 0;
};

template <class Space, int Levels = PlrCore::kTraits.default_capacity>
using Plr = Owning<PlrCore, Space, Levels>;

}  // namespace rung
