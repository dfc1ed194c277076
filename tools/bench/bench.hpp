// Timing, and the table that collects it.
#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

namespace rung::bench {

inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Work>
double seconds_once(Work&& work) {
  const double start = seconds_now();
  work();
  return seconds_now() - start;
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2.0;
}

// The time of one call: the median of five batches, each long enough for the clock.
template <class Work>
double seconds_each(Work work) {
  long calls = 1;
  const auto batch = [&] {
    for (long call = 0; call < calls; ++call) {
      work();
      asm volatile("" ::: "memory");  // The compiler must not merge the calls.
    }
  };
  while (seconds_once(batch) < 0.004) calls *= 2;
  std::vector<double> times(5);
  for (double& time : times) time = seconds_once(batch) / static_cast<double>(calls);
  return median(times);
}

struct Row {
  std::string work;
  double value;
  std::string unit;
};
using Table = std::vector<Row>;

// In floating-point operations a second.
double measure_peak();
void time_products(Table& table);
void time_networks(Table& table);
void time_learning(Table& table);
void time_teachers(Table& table);
void time_commands(Table& table, const std::string& rung);

}  // namespace rung::bench
