#include "rung/math/softmax.hpp"

#include <algorithm>
#include <cmath>

namespace rung {

float softmax(Span<float> scores) {
  const float highest = *std::max_element(scores.begin(), scores.end());
  float total = 0.0F;
  for (float& score : scores) total += score = std::exp(score - highest);
  for (float& score : scores) score /= total;
  return highest + std::log(total);
}

}  // namespace rung
