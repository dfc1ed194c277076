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
  return std::visit(
      [](const auto& chosen) { return std::decay_t<decltype(chosen)>::Shape::kTeacher; }, method);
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
  return std::visit([](const auto& chosen) { return chosen.kNeedsTarget; }, method);
}

Status MetaConfig::check(const TaskSpace& space) const {
  RUNG_TRY(space.check());
  MetaConfig whole = *this;
  whole.use = MetaUse::meta_train;
  RUNG_TRY(check_settings(whole));
  RUNG_TRY(require(!target || space.contains(*target), Code::out_of_range, "target"));
  for (const float task : targets) {
    RUNG_TRY(require(
        space.finite() && task == std::floor(task) && space.contains(static_cast<int>(task)),
        Code::out_of_range, "targets"));
  }
  RUNG_TRY(require(!without_target || !needs_target(), Code::missing,
                   "a target, which this teacher needs,"));
  const int to_run = use == MetaUse::fit ? 0 : lifetimes;
  return std::visit([&](const auto& chosen) { return chosen.check(to_run); }, method);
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
  std::visit([&](const auto& chosen) { chosen.plan(assignment, model, trained); }, method);
  return assignment;
}

}  // namespace rung
