// `bandit`: Teacher-Student Curriculum Learning (Matiisen et al., 2019).
//
// A task's score is the mean return of its episodes during one hold. Its progress Q is
//   online    a running average of the change in score, the first score counting from 0
//   window    the least-squares slope of its latest scores; a task with fewer than two comes first
//   sampling  one of its latest changes, drawn at random; a task not yet tried comes first
// and the next task is chosen by |Q|, since forgetting deserves practice as much as progress.
#pragma once

#include "rung/teach/cohorts.hpp"
#include "rung/teach/holding.hpp"

namespace rung {

enum class BanditEstimate : std::uint8_t { online, window, sampling };

struct BanditConfig : HoldingConfig {
  BanditEstimate estimate = BanditEstimate::online;
  float rate = 0.1F;
  int window_scores = 10;
  float exploration = 0.1F;
  float temperature = 0.0F;

  template <class Visit>
  void settings(Visit&& visit) {
    HoldingConfig::settings(visit);
    visit(Setting{"estimate", 0, 2, "how progress is estimated", "online|window|sampling"},
          estimate);
    visit(Setting{"rate", 1e-6F, 1, "weight of the newest change in the online estimate"}, rate);
    visit(Setting{"window_scores", 2, kMaxCount, "scores kept for each task"}, window_scores);
    visit(Setting{"exploration", 0, 1, "probability of a uniform choice"}, exploration);
    visit(Setting{"temperature", 0, kMaxMagnitude, "of a softmax over progress; 0 takes the best"},
          temperature);
  }
};

struct BanditBuffers {
  Span<float> progress;
  Span<Cohorts> running;
  Span<float> mean_return;  // During this hold.
  Span<int> episodes;       // Likewise.
  Span<float> scores;       // A row for each task, newest first.
  Span<int> score_count;

  constexpr BanditBuffers() = default;
  constexpr BanditBuffers(Arena& arena, const TeacherSize& size)
      : progress(arena.take<float>(size.tasks)),
        running(arena.take<Cohorts>(size.tasks)),
        mean_return(arena.take<float>(size.tasks)),
        episodes(arena.take<int>(size.tasks)),
        scores(arena.take<float>(size.tasks * (size.capacity + 1))),
        score_count(arena.take<int>(size.tasks)) {}
};

// Its capacity is the most scores kept for a task.
class BanditCore : public Rule<BanditConfig, BanditBuffers, HoldingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"bandit", kFiniteSpaces, {}, 16};

  Span<const float> progress() const { return memory_.progress; }

 protected:
  ~BanditCore() = default;
  Status check(const Config& config, const TaskSpace& space,
               const TeacherSize& size) const override;
  void start(const Config& config, const Buffers& buffers) override;
  Lesson choose() override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  void on_abandon(const Lesson& lesson, std::uint64_t number) override;
  Status on_update(const Report& report) override;
  void own_fields(Archive& archive) override;
  void on_load() override;

 private:
  Span<float> scores_of(int task) const;
  void add_score(int task, float score);
  void add_returns(int task, const Cohorts::Mean& returns);
  void estimate_progress();
  void weigh_progress();

  Config config_;
  Buffers memory_;
};

template <class Tasks, int MostScores = BanditCore::kTraits.default_capacity>
using Bandit = Owning<BanditCore, Tasks, MostScores>;

}  // namespace rung
