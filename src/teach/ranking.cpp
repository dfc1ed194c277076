#include "rung/teach/ranking.hpp"

#include <algorithm>
#include <numeric>

namespace rung {

bool RankingTeacher::values_tie() const {
  return std::all_of(ranking_.values.begin(), ranking_.values.end(),
                     [&](float value) { return value == ranking_.values[0]; });
}

void RankingTeacher::start_ranking(const Ranking& ranking) {
  ranking_ = ranking;
  sort();
}

Status RankingTeacher::ask(const Critic& critic, Span<const float>& answers) const {
  answers = ranking_.answers;
  return critic.ask(space().batch(), ranking_.answers);
}

void RankingTeacher::sort() const {
  const Span<int> order = ranking_.order;
  const Span<const float> keys = ranking_.keys;
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](int first, int second) {
    if (allowed(first) != allowed(second)) return allowed(first);
    return keys[first] != keys[second] ? keys[first] > keys[second] : first < second;
  };
  std::sort(order.begin(), order.end(), before);
}

void RankingTeacher::own_fields(Archive& archive) {
  archive.table(ranking_.values);
  archive.table(ranking_.keys);
}

}  // namespace rung
