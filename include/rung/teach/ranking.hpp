// The base of the SPaCE teachers, which rank a finite set of tasks by what the critic says.
#pragma once

#include "rung/teach/rule.hpp"

namespace rung {

struct Ranking {
  Span<float> values;
  Span<float> answers;  // The critic's, until they have been checked.
  Span<float> keys;     // What the order is by.
  Span<int> order;      // From the highest key, with the tasks that were ruled out last.

  constexpr Ranking() = default;
  constexpr Ranking(Arena& arena, const TeacherSize& size)
      : values(arena.take<float>(size.tasks)),
        answers(arena.take<float>(size.tasks)),
        keys(arena.take<float>(size.tasks)),
        order(arena.take<int>(size.tasks)) {}
};

class RankingTeacher : public Teacher {
 public:
  // The critic's value of each task's start, at the last update.
  Span<const float> values() const { return ranking_.values; }
  // Whether the last update gave every task the same value, so that the ranking says nothing.
  // The usual cause is an observation that does not include the task's context.
  bool values_tie() const;

 protected:
  ~RankingTeacher() = default;
  void start_ranking(const Ranking& ranking);
  // Asks for every value, in one batch. Changes nothing.
  Status ask(const Critic& critic, Span<const float>& answers) const;
  // The order follows from the keys and the limits, so sorting changes no state.
  void sort() const;
  const Ranking& ranking() const { return ranking_; }
  void own_fields(Archive& archive) override;

 private:
  Ranking ranking_;
};

}  // namespace rung
