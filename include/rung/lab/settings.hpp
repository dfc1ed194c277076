// The settings of a config or a teacher, as a list.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "rung/teach/registry.hpp"

namespace rung::lab {

struct Settings final : SettingList {
  void add(const Setting& setting, const Numbers& value) override {
    entries.emplace_back(setting, value);
  }
  bool has(std::string_view name) const {
    return std::any_of(entries.begin(), entries.end(),
                       [&](const auto& entry) { return name == entry.first.name; });
  }

  template <class Config>
  static Settings of(const Config& config) {
    Settings list;
    list.add_all(config);
    return list;
  }
  // With their defaults.
  static Settings of(const TeacherKind& kind) {
    Settings list;
    kind.list_settings(list);
    return list;
  }

  std::vector<std::pair<Setting, Numbers>> entries;
};

}  // namespace rung::lab
