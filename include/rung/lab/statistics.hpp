// 95% intervals over seeds, by the percentile bootstrap. Each resample draws seeds, the same for
// both sides of a ratio, which is what makes a comparison paired.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rung::lab {

// One number for each seed.
using Values = std::vector<double>;

struct Estimate {
  double value = 0.0;
  double low = 0.0;
  double high = 0.0;

  // "value [low, high]"
  std::string text(int decimals) const;
};

// A geometric mean needs values above 0.
enum class Mean { arithmetic, geometric };

struct PairedValues {
  Values above;
  Values below;
};

Estimate mean_of(const Values& values, Mean mean = Mean::arithmetic);
// mean(above) / mean(below)
Estimate ratio_of_means(const Values& above, const Values& below, Mean mean = Mean::arithmetic);
// The geometric mean of that ratio over several problems. Each problem's seeds are resampled on
// their own, so the interval is for these problems, not for others like them.
Estimate geometric_mean_of_ratios(const std::vector<PairedValues>& problems,
                                  Mean mean = Mean::arithmetic);

// The interval of any statistic over groups of seeds. `seeds` gives each group's size, and
// `statistic` receives the seeds that were drawn from each group, numbered from 0.
using Resample = std::vector<std::vector<int>>;
Estimate bootstrap(const std::vector<int>& seeds,
                   const std::function<double(const Resample&)>& statistic);

}  // namespace rung::lab
