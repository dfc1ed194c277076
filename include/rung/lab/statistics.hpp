// 95% intervals over seeds, by the percentile bootstrap. Each resample draws seeds, the same for
// both sides of a ratio, which is what makes a comparison paired.
#pragma once

#include <string>
#include <vector>

namespace rung::lab {

struct Estimate {
  double value = 0.0;
  double low = 0.0;
  double high = 0.0;

  // "value [low, high]"
  std::string text(int decimals) const;
};

Estimate mean_of(const std::vector<double>& values);
// mean(above) / mean(below)
Estimate ratio_of_means(const std::vector<double>& above, const std::vector<double>& below);

}  // namespace rung::lab
