// `space-paper`: Self-Paced Context Evaluation (Eimer et al., 2021), the poster's Algorithm 1.
//
// It starts with one random instance. After each update, if the mean |V| over the current set is
// within a factor 1 +- eta of the last one, the set grows by kappa. The set is then the instances
// whose value rose the most, and they are visited in turn.
#pragma once

#include "rung/teach/ranking.hpp"

namespace rung {

struct SpacePaperConfig : TeacherConfig {
  float eta = 0.1F;
  int kappa = 1;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"eta", 0, 1000, "relative change in value that counts as converged"}, eta);
    visit(Setting{"kappa", 1, kMaxTasks, "instances by which the set grows"}, kappa);
  }
};

class SpacePaperCore : public RankingTeacher {
 public:
  static constexpr TeacherTraits kTraits{"space-paper", kFiniteSpaces, kNeedsCritic};
  using Config = SpacePaperConfig;

  // In the order of their rank.
  Span<const int> current_set() const {
    return ranking().order.first(std::min(set_size_, allowed_count()));
  }

 protected:
  using Buffers = Ranking;

  ~SpacePaperCore() = default;
  void start(const Config& config, const Buffers& buffers);
  void weigh(Span<float> weights) const override;
  Lesson draw(Rng& rng) const override;
  void on_issue(const Lesson& lesson) override;
  Status on_update(const Report& report) override;
  void on_operator_change() override { sort(); }
  void own_fields(Archive& archive) override;

 private:
  float eta_ = 0.0F;
  int kappa_ = 0;
  int set_size_ = 1;
  int turn_ = 0;
  float mean_value_ = 0.0F;
};

template <class Space>
using SpacePaper = Owning<SpacePaperCore, Space>;

}  // namespace rung
