// `poet`: POET (Wang et al., 2019). A population of pairs, each a task and its own learner.
//
// It starts with one easy task. The pairs train in turn, and then every learner is tried on every
// task, and replaces a worse one. Pairs that score well then mutate their tasks. Of the children
// that are neither too hard nor too easy, the most novel joins with the learner that does best on
// it, and the oldest pair leaves. Every learner's steps count, and so do those of the trials.
//
// POET has no aim. Asked about a task, it answers with the learner whose own task is nearest.
#pragma once

#include "rung/teach/spatial.hpp"
#include "rung/train/student.hpp"

namespace rung {

struct PoetConfig : TeacherConfig {
  static constexpr int kMostPairs = 8;
  static constexpr int kMostChildren = 16;

  int pairs = 3;
  int turn_episodes = 48;
  int trial_episodes = 5;
  int children = 8;
  float mutation = 0.15F;
  float reproduce = 0.6F;
  float hardest = 0.2F;
  float easiest = 1.0F;
  Numbers easy;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"pairs", 1, kMostPairs, "most pairs of a task and a learner"}, pairs);
    visit(
        Setting{"turn_episodes", 1, kMaxCount, "fewest episodes that a pair trains for in a turn"},
        turn_episodes);
    visit(Setting{"trial_episodes", 1, 1024, "in which a learner is tried on a task"},
          trial_episodes);
    visit(Setting{"children", 1, kMostChildren, "mutated tasks after each round"}, children);
    visit(Setting{"mutation", 1e-3F, 1, "largest change in a dimension, as a share of its range"},
          mutation);
    visit(Setting{"reproduce", 0, 1, "success from which a pair has children"}, reproduce);
    visit(Setting{"hardest", 0, 1, "least success that a child may have"}, hardest);
    visit(Setting{"easiest", 0, 1, "most success that a child may have"}, easiest);
    visit(kEasySetting, easy);
    success.settings(visit);
  }
};

struct PoetBuffers {
  static constexpr int kArchived = 256;

  TaskSamples active;    // A task for each pair.
  TaskSamples archived;  // The latest tasks that were ever admitted.
  EasySearch easy;
  Span<float> scratch;

  constexpr PoetBuffers() = default;
  constexpr PoetBuffers(Arena& arena, const TeacherSize& size)
      : active(arena, size.capacity, size),
        archived(arena, kArchived, size),
        easy(arena, 1, size),
        scratch(arena.take<float>(kArchived)) {}
};

// The population's tasks, and the teacher of whichever pair has the turn. Its capacity is the most
// pairs. Until it knows an easy task it has none, and draws uniformly.
class PoetCore : public Rule<PoetConfig, PoetBuffers, SpatialTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"poet", kAnySpace, {}, 0, Drawing::own};

  const PoetConfig& config() const { return config_; }
  int pairs() const { return memory_.active.size(); }
  Task task_of(int pair) const { return task_at(memory_.active.point(pair)); }
  int pair_nearest(const Task& task) const;
  int turn() const { return turn_; }
  void give_turn(int pair);

  // A trial's result as a success from 0 to 1.
  float success_in(const Evaluation& trial) const;
  // False if every task that it tried is already in the population.
  bool mutate(int parent, Task& child);
  // The mean distance to the nearest few archived tasks.
  float novelty(const Task& task) const;
  // Gives the new pair's place, which is the oldest one's once all are taken.
  int admit(const Task& task);
  using Teacher::rng;

 protected:
  ~PoetCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson draw(Rng& rng) const override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void own_fields(Archive& archive) override;

 private:
  Config config_;
  Buffers memory_;
  int turn_ = 0;
  int next_place_ = 0;
};

// The whole population as one student. It takes no lessons from the teacher that step() is given.
class Poet final : public Student, private Listener {
 public:
  static Status measure(const PoetConfig& config, const TaskSpace& space, std::size_t& bytes);
  // The config has the seed. The learners, one for each pair, must be alike and outlive it.
  Status init(const PoetConfig& config, const TaskSpace& space, Span<Student* const> learners,
              Memory memory);

  Status step(Teacher& teacher, Listener& listener) override;
  Status evaluate(const Task& task, const Trial& trial, Rng& rng, Evaluation& result) override {
    return learner_for(task).evaluate(task, trial, rng, result);
  }
  Status check(const Needs& needs) const override { return learners_[0]->check(needs); }
  void fields(Archive& archive) override;
  Policy policy() const override { return learner_for(tasks_.target()).policy(); }
  WarmStart snapshot() const override { return learner_for(tasks_.target()).snapshot(); }
  Status warm_start(const WarmStart& start) override;
  Status play(const Policy& policy, const Task& task, bool sample_actions, Rng& rng,
              Spectator& spectator) override {
    return learners_[0]->play(policy, task, sample_actions, rng, spectator);
  }
  UpdateStatistics statistics() const override { return learners_[tasks_.turn()]->statistics(); }

  const PoetCore& tasks() const { return tasks_; }

 private:
  using Scores = std::array<float, PoetConfig::kMostPairs>;

  Status on_episode(const Lesson& lesson, const Episode& episode) override;
  Status on_update(Report& report) override;

  Student& learner_for(const Task& task) const { return *learners_[tasks_.pair_nearest(task)]; }
  Status end_turn();
  Status try_out(int learner, const Task& task, float& success);
  Status best_at(const Task& task, int first, int& best, float& success);
  Status transfer(Scores& scores);
  Status reproduce(const Scores& scores);
  void count_steps();

  Span<Student* const> learners_;
  Borrowing<PoetCore> tasks_;
  Listener* listener_ = nullptr;
  int turn_episodes_ = 0;
  bool updated_in_turn_ = false;
  std::uint64_t trial_steps_ = 0;
};

}  // namespace rung
