#include "rung/lab/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rung/core/random.hpp"
#include "rung/host/error.hpp"
#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

// Values, kept as logarithms if their mean is geometric.
class Sample {
 public:
  Sample(Values values, Mean mean) : values_(std::move(values)), logs_(mean == Mean::geometric) {
    for (double& value : values_) {
      if (!std::isfinite(value)) throw host::Error("a mean needs finite values");
      if (logs_ && value <= 0.0) throw host::Error("a geometric mean needs values above 0");
      if (logs_) value = std::log(value);
    }
  }

  int size() const { return static_cast<int>(values_.size()); }
  double mean(const std::vector<int>& seeds) const {
    double sum = 0.0;
    for (const int seed : seeds) sum += values_[seed];
    sum /= static_cast<double>(seeds.size());
    return logs_ ? std::exp(sum) : sum;
  }

 private:
  Values values_;
  bool logs_;
};

}  // namespace

std::string Estimate::text(int decimals) const {
  return host::fixed(value, decimals) + " [" + host::fixed(low, decimals) + ", " +
         host::fixed(high, decimals) + "]";
}

Estimate bootstrap(const std::vector<int>& seeds,
                   const std::function<double(const Resample&)>& statistic) {
  constexpr int kResamples = 2000;
  if (seeds.empty() || *std::min_element(seeds.begin(), seeds.end()) < 1)
    throw host::Error("an interval needs at least one seed");
  Resample drawn;
  for (const int count : seeds) {
    std::vector<int>& group = drawn.emplace_back(count);
    std::iota(group.begin(), group.end(), 0);
  }
  const double value = statistic(drawn);

  Rng rng(0);
  Values results;
  for (int resample = 0; resample < kResamples; ++resample) {
    for (std::vector<int>& group : drawn) {
      for (int& seed : group) seed = rng.below(static_cast<int>(group.size()));
    }
    // Such as 0 / 0, which has no place in the order.
    if (const double result = statistic(drawn); !std::isnan(result)) results.push_back(result);
  }
  if (results.empty()) return {value, value, value};
  std::sort(results.begin(), results.end());
  const std::size_t tail = results.size() / 40;
  return {value, results[tail], results[results.size() - 1 - tail]};
}

Estimate mean_of(const Values& values, Mean mean) {
  const Sample sample(values, mean);
  return bootstrap({sample.size()}, [&](const Resample& drawn) { return sample.mean(drawn[0]); });
}

Estimate ratio_of_means(const Values& above, const Values& below, Mean mean) {
  return geometric_mean_of_ratios({{above, below}}, mean);
}

Estimate geometric_mean_of_ratios(const std::vector<PairedValues>& problems, Mean mean) {
  std::vector<std::pair<Sample, Sample>> samples;
  std::vector<int> seeds;
  for (const auto& [above, below] : problems) {
    if (above.size() != below.size())
      throw host::Error("a paired ratio needs as many values above as below");
    seeds.push_back(samples.emplace_back(Sample(above, mean), Sample(below, mean)).first.size());
  }
  return bootstrap(seeds, [&](const Resample& drawn) {
    double product = 1.0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      product *= std::pow(samples[i].first.mean(drawn[i]) / samples[i].second.mean(drawn[i]),
                          1.0 / static_cast<double>(samples.size()));
    }
    return product;
  });
}

}  // namespace rung::lab
