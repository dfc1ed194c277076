// The part of mmacl that depends on the kind of its model. It is told all that the teacher's hooks
// are told, and chooses the lessons.
#pragma once

#include "rung/teach/teacher.hpp"

namespace rung {

class Mixer {
 public:
  // Follows the start of the teacher.
  virtual void begin(Rng& rng) = 0;
  // The lesson at a point in [0, 1) of the mixture. `rng` supplies all other randomness.
  virtual Lesson draw(float point, Rng& rng) const = 0;
  // The probability of each allowed task of a finite space.
  virtual void weigh(Span<float> weights) const = 0;
  // Follows each lesson that is given out.
  virtual void on_issue(Rng& /*rng*/) {}
  virtual void on_record(const Lesson& lesson, const Result& result, Rng& rng) = 0;
  virtual void on_update() {}
  virtual void on_allow(int task) = 0;
  // Refuses an aim that the model cannot teach. `target` is null for anything but one task.
  virtual Status check_aim(const Task* /*target*/) const { return {}; }
  // The aim or the limits have changed, or may have changed in a load.
  virtual void on_goals() = 0;
  // `points` is the teacher's. It is listed here because format 1 had it among the mixer's fields.
  virtual void fields(Archive& archive, EvenPoints& points) = 0;

 protected:
  ~Mixer() = default;
};

}  // namespace rung
