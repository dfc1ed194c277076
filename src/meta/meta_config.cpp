#include "rung/meta/meta_config.hpp"

#include <cmath>

namespace rung {
namespace {

template <class... Configs>
constexpr auto defaults_of(const std::variant<Configs...>& /*any*/) {
  return std::array<MethodConfig, sizeof...(Configs)>{Configs()...};
}

constexpr auto kMethods = defaults_of(MethodConfig());

const char* teacher_of(const MethodConfig& method) {
  return detail::visit(
      [](const auto& chosen) { return std::decay_t<decltype(chosen)>::Shape::kTeacher; }, method);
}

// The name of the first changed setting that specialising has no use for, or null. A limit on
// memory is not one, since specialising keeps within any.
const char* changed_for_outcomes(OutcomeMethodConfig config) {
  const char* changed = nullptr;
  config.settings(
      [&](const Setting& setting, const auto& field) {
        const std::string_view name = setting.name;
        if (changed != nullptr || name == kCostSetting.name || name == kGenerationSetting.name ||
            name == "replay_megabytes")
          return;
        OutcomeMethodConfig().settings(
            [&](const Setting& other, const auto& usual) {
              if (name == other.name && setting_value(field) != setting_value(usual))
                changed = setting.name;
            },
            MetaUse::meta_train);
      },
      MetaUse::meta_train);
  return changed;
}

}  // namespace

Span<const MethodConfig> meta_methods() { return kMethods; }

Status MetaConfig::choose_teacher(std::string_view name) {
  for (const MethodConfig& candidate : kMethods) {
    if (name != teacher_of(candidate)) continue;
    method = candidate;
    return {};
  }
  return {Code::unsupported, "meta-training this teacher"};
}

const char* MetaConfig::teacher() const { return teacher_of(method); }

bool MetaConfig::needs_target() const {
  return detail::visit([](const auto& chosen) { return chosen.kNeedsTarget; }, method);
}

bool MetaConfig::undecided() const {
  const auto* outcomes = std::get_if<OutcomeMethodConfig>(&method);
  return outcomes != nullptr && mmacl_method == MmAclMethod::automatic &&
         changed_for_outcomes(*outcomes) == nullptr;
}

MetaConfig MetaConfig::settled(bool specialise) const {
  MetaConfig config = *this;
  const auto* outcomes = std::get_if<OutcomeMethodConfig>(&method);
  if (outcomes == nullptr) return config;
  if (mmacl_method == MmAclMethod::automatic)
    config.mmacl_method =
        specialise && undecided() ? MmAclMethod::specialise : MmAclMethod::outcomes;
  // Otherwise check() refuses it.
  if (config.mmacl_method == MmAclMethod::specialise && changed_for_outcomes(*outcomes) == nullptr)
    // Assigning the alternative itself would link abort() in an unoptimised build.
    config.method =
        MethodConfig(SpecialisingConfig{outcomes->cost, outcomes->generation_lifetimes});
  return config;
}

Status MetaConfig::check(const TaskSpace& space) const {
  RUNG_TRY(space.check());
  MetaConfig whole = *this;
  whole.use = MetaUse::meta_train;
  RUNG_TRY(check_settings(whole));
  const auto* outcomes = std::get_if<OutcomeMethodConfig>(&method);
  if (outcomes != nullptr && mmacl_method == MmAclMethod::specialise) {
    if (const char* unread = changed_for_outcomes(*outcomes)) return {Code::unsupported, unread};
  }
  RUNG_TRY(require(!target || space.contains(*target), Code::out_of_range, "target"));
  for (const float task : targets) {
    RUNG_TRY(require(
        space.finite() && task == std::floor(task) && space.contains(static_cast<int>(task)),
        Code::out_of_range, "targets"));
  }
  RUNG_TRY(require(!without_target || !needs_target(), Code::missing,
                   "a target, which this teacher needs,"));
  const int to_run = use == MetaUse::fit ? 0 : lifetimes;
  return detail::visit([&](const auto& chosen) { return chosen.check(to_run); }, method);
}

Assignment MetaConfig::assign(const TaskSpace& space, std::uint64_t lifetime_seed,
                              const Model& model, bool trained) const {
  Assignment assignment;
  assignment.seed = lifetime_seed;
  Rng rng(lifetime_seed, Stream::user);
  if (any_target || (!target && targets.empty() && !without_target)) {
    assignment.target = std::optional(space.random_task(rng));
  } else if (target) {
    assignment.target = target;
  } else if (!targets.empty()) {
    assignment.target =
        std::optional(space.task(static_cast<int>(targets[rng.below(targets.size())])));
  }
  detail::visit([&](const auto& chosen) { chosen.plan(assignment, model, trained); }, method);
  return assignment;
}

}  // namespace rung
