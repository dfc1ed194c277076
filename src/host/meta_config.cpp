// Choosing and aiming a MetaConfig.
#include <algorithm>

#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"

namespace rung::host {
namespace {

// A pile of logs is fitted all at once, so it needs more room than a run that forgets the oldest.
constexpr NamedValue kRoomForLogs{"replay_megabytes", {128.0F}};

class NamedValues final : public SettingList {
 public:
  void add(const Setting& setting, const Numbers& value) override {
    const std::string_view name = setting.name;
    // A newer setting counts only when it is not at its default of 0.
    const bool is_new = name == kCostSetting.name || name == "any_target" || name == "method";
    if (name != "lifetimes" && !(is_new && value[0] == 0.0F))
      values.push_back({setting.name, value});
  }
  std::vector<NamedValue> values;
};

}  // namespace

std::vector<std::string> meta_teachers() {
  std::vector<std::string> names;
  for (const MethodConfig& method : meta_methods()) {
    MetaConfig config;
    config.method = method;
    if (std::find(names.begin(), names.end(), config.teacher()) == names.end())
      names.emplace_back(config.teacher());
  }
  return names;
}

MetaConfig meta_config(const std::string& teacher, MetaUse use) {
  MetaConfig config;
  config.use = use;
  if (!config.choose_teacher(teacher).ok())
    throw Error("only " + join(meta_teachers(), " and ") + " have models, not " + quote(teacher));
  if (use == MetaUse::fit) check(set_setting(config, kRoomForLogs));
  return config;
}

// It had the settings of both methods at once. Of two values with one name, the later counts.
std::vector<NamedValue> version_1_settings(const MetaConfig& config) {
  NamedValues list;
  MetaConfig both;
  for (const MethodConfig& method :
       {MethodConfig(OutcomeMethodConfig()), MethodConfig(ProgressMethodConfig())}) {
    both.method = method;
    list.add_all(both);
  }
  list.add_all(config);
  return list.values;
}

MetaConfig aimed_at(const Problem& problem, MetaConfig config) {
  if (config.target || !config.targets.empty() || config.without_target) return config;
  if (problem.measures_target()) config.target = problem.target;
  config.without_target = !config.target && !config.needs_target();
  return config;
}

}  // namespace rung::host
