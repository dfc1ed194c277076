// A mean of results that does not depend on which episodes end first.
//
// With many environments, the first results to arrive are those of the shortest episodes, which
// may all be successes or all be failures. So lessons are grouped by when they were issued, and a
// group's mean is given out only when all of it is back. While one group is awaited, new lessons
// join the next. With one environment, each group is a single lesson.
#pragma once

#include <cstdint>

#include "rung/core/archive.hpp"

namespace rung {

class Cohorts {
 public:
  struct Mean {
    int count = 0;
    float value = 0.0F;

    void add(const Mean& other);
    void fields(Archive& archive);
  };

  // Call it for each lesson whose result will be added, with its number.
  void expect(std::uint64_t number);
  // Takes a result. Gives the results that are now complete, which are often none.
  Mean add(std::uint64_t number, float value) { return settle(number, {1, value}); }
  // The same for a lesson that will have no result.
  Mean abandon(std::uint64_t number) { return settle(number, {}); }
  // Forgets everything, and from now on ignores the results of lessons up to `number`.
  void restart(std::uint64_t number);
  // Counts every result that it holds as 0.
  void zero_results() { awaited_.results.value = next_.results.value = 0.0F; }

  void fields(Archive& archive);

 private:
  struct Group {
    std::uint64_t last = 0;  // The number of its last lesson.
    int open = 0;
    Mean results;
  };

  Mean settle(std::uint64_t number, const Mean& result);

  std::uint64_t last_ignored_ = 0;
  std::uint64_t last_given_ = 0;  // The number of the last lesson whose group has been given out.
  Group awaited_;
  Group next_;
};

}  // namespace rung
