// `space-paper`: Self-Paced Context Evaluation (Eimer et al., 2021), the poster's Algorithm 1.
//
// It starts with one random instance. After each update, if the mean |V| over the current set is
// within a factor 1 +- eta of the last one, the set grows by kappa. The set is then the instances
// whose value rose the most, and they are visited in turn.
//
// The authors' released scripts differ, and `ranking` can follow them: the set is the instances of
// lowest value, and it is trained for 100 steps an instance between two rankings.
#pragma once

#include "rung/teach/ranking.hpp"

namespace rung {

enum class SpaceRanking : std::uint8_t { paper, released };

struct SpacePaperConfig : TeacherConfig {
  float eta = 0.1F;
  int kappa = 1;
  SpaceRanking ranking = SpaceRanking::paper;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"eta", 0, 1000, "relative change in value that counts as converged"}, eta);
    visit(Setting{"kappa", 1, kMaxTasks, "instances by which the set grows"}, kappa);
    visit(Setting{"ranking", 0, 1, "by rise in value, or by lowest value as the released code does",
                  "paper|released"},
          ranking);
  }
};

class SpacePaperCore : public Rule<SpacePaperConfig, Ranking, RankingTeacher> {
 public:
  static constexpr TeacherTraits kTraits{"space-paper", kFiniteSpaces, kNeedsCritic, 0,
                                         Drawing::own};

  // In the order of their rank.
  Span<const int> current_set() const;

 protected:
  ~SpacePaperCore() = default;
  void start(const Config& config, const Buffers& buffers) override;
  void weigh(Span<float> weights) const override;
  Lesson draw(Rng& rng) const override;
  Lesson issue() override;
  void on_record(const Lesson& lesson, const Result& result) override;
  Status on_update(const Report& report) override;
  void on_allow(int /*task*/) override { sorted_ = false; }
  void own_fields(Archive& archive) override;
  void on_load() override { sorted_ = false; }

 private:
  std::uint64_t steps_ = 0;  // Since the last ranking.
  bool released_ = false;
  mutable bool sorted_ = false;  // So that ruling out many tasks costs one sort.
  float eta_ = 0.0F;
  int kappa_ = 0;
  int set_size_ = 1;
  int turn_ = 0;
  float mean_value_ = 0.0F;
};

template <class Tasks>
using SpacePaper = Owning<SpacePaperCore, Tasks>;

}  // namespace rung
