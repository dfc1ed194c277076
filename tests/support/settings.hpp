// Walking through the settings of a config.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "rung/core/settings.hpp"

namespace rung::test {

struct SettingEntries final : SettingList, std::vector<std::pair<Setting, Numbers>> {
  void add(const Setting& setting, const Numbers& value) override { emplace_back(setting, value); }
};

template <class Config>
SettingEntries settings_of(const Config& config) {
  SettingEntries entries;
  entries.add_all(config);
  return entries;
}

// Within the range, and far enough from `value` to matter.
inline Numbers another_value(const Setting& setting, const Numbers& value) {
  if (value.empty()) return {0.3F};
  if (setting.kind == SettingKind::real) return {value[0] == 0.0F ? 0.3F : 0.5F * value[0]};
  const float half = std::floor(0.5F * value[0]);
  return {half >= setting.low && half != value[0] ? half : value[0] + 1.0F};
}

}  // namespace rung::test
