// The base of the SPaCE teachers, which rank a finite set of tasks by what the critic says.
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

class RankingTeacher : public Teacher {
 public:
  // The critic's value of each task's start, at the last update.
  Span<const float> values() const { return ranking_.values; }
  // Whether the last update gave every task the same value, so that the ranking says nothing.
  // The usual cause is an observation that does not include the task's context.
  bool values_tie() const;

 protected:
  struct Ranking {
    Span<float> values;
    Span<float> keys;  // What the order is by.
    Span<int> order;   // Allowed tasks first, from the highest key.

    constexpr Ranking() = default;
    constexpr Ranking(Arena& arena, const TeacherSize& size)
        : values(arena.take<float>(size.tasks)),
          keys(arena.take<float>(size.tasks)),
          order(arena.take<int>(size.tasks)) {}
  };

  ~RankingTeacher() = default;
  void start_ranking(const Ranking& ranking);
  // Asks for every value, into scratch memory that lasts until the next draw. Changes nothing.
  Status ask(const Critic& critic, Span<const float>& answers) const;
  void sort();
  const Ranking& ranking() const { return ranking_; }
  void own_fields(Archive& archive) override;

 private:
  Ranking ranking_;
};

}  // namespace rung
