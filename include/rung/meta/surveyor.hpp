// Makes the survey of a specialised model from the episodes of past lifetimes: how hard each task
// is at first, and where practice leads nowhere.
//
// Over a box or many instances it replays each lifetime through a DifficultyMap, and averages the
// maps. A place is barren if its results do not follow the learner's skill, as those of a free task
// or a coin toss do not. A place is one task, or else a slice of one dimension.
#pragma once

#include "rung/teach/general_mixer.hpp"
#include "rung/train/record.hpp"

namespace rung {

// The straight line through the grades of a place, against some measure of the learner's skill.
class GradeLine {
 public:
  void add(float skill, float grade);
  float episodes() const { return episodes_; }
  float mean_grade() const { return mean_grade_; }
  float slope() const;
  // From 0 to 1: how surely the slope is far below `usual`.
  float flatness(float usual) const;
  void fields(Archive& archive);

 private:
  float episodes_ = 0.0F;
  float mean_skill_ = 0.0F;
  float mean_grade_ = 0.0F;
  float skill_variance_ = 0.0F;
  float grade_variance_ = 0.0F;
  float covariance_ = 0.0F;
};

class Surveyor {
 public:
  Surveyor(Arena& arena, const SpaceShape& shape);

  // `space` has its bounds, and must outlive this.
  void start(const TaskSpace& space) { space_ = space; }
  // The record has been checked, and has an episode.
  void add(const LifetimeRecord& record);
  int lifetimes() const { return lifetimes_; }
  // In the form that GeneralMixer reads. It is all zeros before the first lifetime.
  void write(Span<float> survey) const;

  // The sum over a lifetime's first episodes of the squared error of the grade that a teacher
  // would expect, if it began with this survey. An empty one stands for the general model.
  float early_error(const LifetimeRecord& record, Span<const float> survey);

  void fields(Archive& archive);

 private:
  static constexpr int kSlices = 8;
  using Point = std::array<float, kMaxTaskDims>;
  class Reader;

  bool by_task() const { return GeneralMixer::scores_each_task(space_); }
  Point point_of(const Task& task) const;
  void add_to_tasks(const LifetimeRecord& record);
  void add_to_map(const LifetimeRecord& record);
  void start_map(const Reader& reader, Span<const float> survey);
  void find_barren_places();

  TaskSpace space_;
  int lifetimes_ = 0;
  Span<GradeLine> lines_;  // For each place.
  Span<float> barren_;
  Span<std::uint8_t> aimed_;  // Whether some lifetime's target lay there.
  // For each task the weight and the mean of its early grades, or else the mean map.
  Span<float> means_;
  // Scratch.
  Span<float> latest_;
  Span<Interval> aim_;
  DifficultyMap map_;
};

}  // namespace rung
