// The settings of meta-training: those that every method shares, and the chosen method's own.
//
//   rung::ProgressMethodConfig paper;
//   paper.hold_updates = 2;
//   rung::MetaConfig config;
//   config.method = paper;
#pragma once

#include <string_view>
#include <variant>

#include "rung/meta/outcome_method.hpp"
#include "rung/meta/progress_method.hpp"
#include "rung/meta/specialising_method.hpp"

namespace rung {

// Every method. A teacher's name chooses its first one.
using MethodConfig = std::variant<OutcomeMethodConfig, ProgressMethodConfig, SpecialisingConfig>;

// Which of mmacl's two methods a config that holds an OutcomeMethodConfig stands for.
enum class MmAclMethod : std::uint8_t { automatic, outcomes, specialise };

struct MetaConfig {
  MethodConfig method;
  MmAclMethod mmacl_method = MmAclMethod::automatic;
  MetaUse use = MetaUse::meta_train;
  std::uint64_t seed = 0;
  // Each lifetime's target is `target`, or else one of `targets`, or else any task. With
  // `without_target` the lifetimes are measured on a test set or the whole space instead.
  std::optional<Task> target;
  Numbers targets;
  bool without_target = false;
  bool any_target = false;  // It overrides those three.
  int lifetimes = 150;

  // Lists only the settings that this method reads for this use, so any other name is refused.
  template <class Visit>
  void settings(Visit&& visit) {
    if (use != MetaUse::fit) {
      visit(Setting{"targets", 0, kMaxTasks,
                    "tasks that targets are drawn from; repeat one to favour it"},
            targets);
      visit(Setting{"any_target", 0, 1, "each lifetime draws its own target from the whole space"},
            any_target);
      visit(Setting{"lifetimes", 1, kMaxCount, "lifetimes in all"}, lifetimes);
    }
    if (std::holds_alternative<OutcomeMethodConfig>(method)) {
      visit(Setting{"method", 0, 2, "auto specialises, unless up to 16 tasks report success",
                    "auto|outcomes|specialise"},
            mmacl_method);
    }
    detail::visit([&](auto& chosen) { chosen.settings(visit, use); }, method);
  }

  // Takes the default method of the teacher with that name.
  Status choose_teacher(std::string_view name);
  const char* teacher() const;
  bool needs_target() const;
  Status check(const TaskSpace& space) const;

  // Whether mmacl's method is still open: none is named, and none of the settings that only the
  // method of outcomes reads is changed.
  bool undecided() const;
  // A copy that holds the method to run. If that is undecided, `specialise` decides.
  MetaConfig settled(bool specialise = false) const;

  // The lifetime with that seed, under a model of this method's kind.
  Assignment assign(const TaskSpace& space, std::uint64_t lifetime_seed, const Model& model,
                    bool trained) const;
};

// Each method with its default settings.
Span<const MethodConfig> meta_methods();

}  // namespace rung
