// mmacl under its general model, which scorer.hpp describes.
//
// A lesson comes from one of three sources, in shares that the model sets: the aim itself, a search
// of the whole space, or a choice by score. Discrete tasks and a few instances are each scored by
// their own TrackRecord. A box and many instances are scored through a pool of Candidates.
#pragma once

#include "rung/teach/candidates.hpp"
#include "rung/teach/mixer.hpp"
#include "rung/teach/model.hpp"

namespace rung {

class GeneralMixer final : public Mixer {
 public:
  // A lesson's origin.
  enum Source : int { kAim, kSearch, kChoice };

  static constexpr bool scores_each_task(const SpaceShape& shape) {
    constexpr int kFewInstances = 16;
    return shape.finite() && (shape.dims == 0 || shape.tasks <= kFewInstances);
  }

  // A specialised model's survey has a Preview for each task, or else what DifficultyMap takes.
  enum Preview : int { kFirstGrade, kBias, kPreviewFloats };
  static constexpr int survey_floats(const SpaceShape& shape) {
    return scores_each_task(shape) ? kPreviewFloats * shape.tasks
                                   : DifficultyMap::survey_floats(shape.dims);
  }

  struct Buffers {
    Span<TrackRecord> records;
    Span<Candidates> candidates;  // One or none.
    Candidates parts_of_candidates;

    constexpr Buffers(Arena& arena, const SpaceShape& shape)
        : records(arena.take<TrackRecord>(scores_each_task(shape) ? shape.tasks : 0)),
          candidates(arena.take<Candidates>(scores_each_task(shape) ? 0 : 1)),
          parts_of_candidates(scores_each_task(shape) ? Candidates() : Candidates(arena, shape)) {}
  };

  // The teacher, its tree and the model's weights must outlive it.
  void start(const Teacher& teacher, const SumTree& weights, const Model& model,
             const Buffers& buffers);

  const Cues& cues() const { return scorer_.cues(); }
  // Null where each task has its own record.
  const DifficultyMap* map() const {
    return candidates_ != nullptr ? &candidates_->map() : nullptr;
  }

  void begin(Rng& rng) override;
  Lesson draw(float point, Rng& rng) const override;
  void weigh(Span<float> weights) const override;
  void on_issue(Rng& rng) override;
  void on_record(const Lesson& lesson, const Result& result, Rng& rng) override;
  void on_update() override;
  void on_allow(int task) override;
  void on_goals() override;
  void fields(Archive& archive, EvenPoints& points) override;

 private:
  // Fading means over the latest episodes.
  struct Lately {
    float episodes = 0.0F;  // It stops growing once the means have settled.
    float steps = 0.0F;
    float grade = 0.0F;
    // Over the lessons that the scores chose.
    float chosen_grade = 0.0F;
    float chosen_score = 0.0F;
    float chosen_progress = 0.0F;
  };

  Standards standards() const {
    return {scorer_,       teacher_->judge(),       clock_,
            lately_.steps, teacher_->concurrency(), scorer_.controls().failure_credit};
  }
  float memory_ticks() const;
  float chosen_weight() const;
  float chance_of(int task) const;
  float score_of(int task) const;
  // Gives the new score.
  float rescore(int task) const;
  void restart_grades();
  void tick(Rng& rng);
  Cues gather_cues() const;

  const Teacher* teacher_ = nullptr;
  const SumTree* weights_ = nullptr;
  Span<const float> previews_;  // Empty unless the model is specialised.
  Span<TrackRecord> records_;
  Candidates* candidates_ = nullptr;
  Scorer scorer_;
  TrackRecord aim_record_;
  Lately lately_;
  Clock clock_;
  float since_tick_ = 0.0F;  // In episodes, each counted at the clock's pace.
  float update_pace_ = 1.0F;
  int since_update_ = 0;
  int next_rescored_ = 0;
  int allowed_in_aim_ = 0;
  std::uint32_t recorded_aim_ = 0;  // The fingerprint of the aim that aim_record_ is of.
};

}  // namespace rung
