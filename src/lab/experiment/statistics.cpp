#include "rung/lab/statistics.hpp"

#include <algorithm>
#include <numeric>

#include "rung/core/random.hpp"
#include "rung/host/text.hpp"

namespace rung::lab {

std::string Estimate::text(int decimals) const {
  return host::fixed(value, decimals) + " [" + host::fixed(low, decimals) + ", " +
         host::fixed(high, decimals) + "]";
}

Estimate mean_of(const std::vector<double>& values) {
  return ratio_of_means(values, std::vector<double>(values.size(), 1.0));
}

Estimate ratio_of_means(const std::vector<double>& above, const std::vector<double>& below) {
  constexpr int kResamples = 2000;
  Rng rng(0);
  std::vector<double> ratios(kResamples);
  for (double& ratio : ratios) {
    double top = 0.0;
    double bottom = 0.0;
    for (std::size_t draw = 0; draw < above.size(); ++draw) {
      const int seed = rng.below(static_cast<int>(above.size()));
      top += above[seed];
      bottom += below[seed];
    }
    ratio = top / bottom;
  }
  std::sort(ratios.begin(), ratios.end());
  const auto total = [](const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  return {total(above) / total(below), ratios[kResamples / 40],
          ratios[kResamples - 1 - kResamples / 40]};
}

}  // namespace rung::lab
