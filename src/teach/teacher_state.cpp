// What a checkpoint holds of every teacher, and what comes back after the program has changed.
#include <algorithm>

#include "rung/core/finite.hpp"
#include "rung/teach/teacher.hpp"

namespace rung {
namespace {

// What was learned about task i means nothing once another task has that index.
void depend_on_tasks(Archive& archive, const TaskSpace& space) {
  archive.depends_on("the kind of task space", space.kind);
  archive.depends_on("the number of dimensions", space.dims);
  archive.rows(space.kind == SpaceKind::instances ? space.tasks : 0, [&](int task) {
    const std::uint32_t present = checksum_of(space.contexts.row(task, space.dims));
    std::uint32_t saved = present;
    archive.keep_if(archive.field(saved) == present, "an instance's context");
  });
}

}  // namespace

void Teacher::fields(Archive& archive) {
  archive.guard(initialised_);
  if (!initialised_) return;
  if (archive.migrating()) return fields_of_format_1(archive);
  archive.section("teacher", 1, [&] {
    if (archive.loading() && !booted_) finish_boot();
    rng_.fields(archive);
    parts_.ledger.fields(archive);
    judge_.fields(archive);

    // What an operator changed comes back, unless the program now asks for something new.
    archive.section("limits", 1, [&] {
      depend_on_tasks(archive, space_);
      std::uint32_t at_boot = booted_ ? boot_limits_ : limits().fingerprint();
      const std::uint32_t present = at_boot;
      archive.keep_if(archive.field(at_boot) == present || !limits_given_, "the program's limits");
      parts_.limits.fields(archive);
      if (archive.loading()) boot_limits_ = at_boot;
    });
    archive.section("aim", 1, [&] {
      depend_on_tasks(archive, space_);
      std::uint32_t configured = configured_aim_;
      std::uint32_t in_use = aim().fingerprint();
      const std::uint32_t present = in_use;
      const bool as_configured = archive.field(configured) == present;
      archive.keep_if(archive.field(in_use) == present || as_configured, "the program's target");
      parts_.aim.fields(archive);
    });
    archive.section(name(), traits_->version, [&] { rule_fields(archive); });

    if (!archive.loading()) return;
    weights().rebuild();
    on_load();
  });
}

void Teacher::rule_fields(Archive& archive) {
  depend_on_tasks(archive, space_);
  const Span<float> leaves = weights().leaves();
  const int kept = archive.table(leaves);
  if (archive.loading() && kept > 0) {
    // A new task starts with the mean weight, so that it is tried.
    float mean = 0.0F;
    for (const float weight : leaves.first(kept)) mean += weight / static_cast<float>(kept);
    leaves.slice(kept, leaves.size() - kept).fill(mean);
  }
  own_fields(archive);
}

// Format 1 cannot tell the program's limits and target from an operator's. They come back only if
// the program now gives none.
void Teacher::fields_of_format_1(Archive& archive) {
  if (archive.loading() && !booted_) finish_boot();
  archive.label(name());
  archive.shape(static_cast<int>(space_.kind));
  rng_.fields(archive);
  parts_.ledger.fields_of_format_1(archive);
  parts_.limits.fields_of_format_1(archive, !limits_given_);
  bool had_target = false;
  Task saved;
  archive.field(had_target);
  archive.field(saved.index, 0, std::max(space_.tasks - 1, 0));
  archive.array({saved.context.data(), space_.dims});
  if (archive.loading() && had_target && aim().kind() == AimKind::whole_space &&
      space_.contains(saved))
    parts_.aim.set(saved);
  own_fields(archive);
  if (!archive.loading()) return;
  judge_.assume_reported();
  weights().rebuild();
  on_load();
}

void Teacher::task_fields(Archive& archive, Task& task) const {
  if (space_.finite()) {
    archive.field(task.index, 0, space_.tasks - 1);
    if (archive.loading()) task = space_.task(task.index);
  } else {
    archive.array({task.context.data(), space_.dims});
  }
}

std::array<float, 2> Teacher::unit_fields(Archive& archive, int dim) const {
  Interval bounds{space_.low[dim], space_.high[dim]};
  const float width = bounds[1] - bounds[0];
  const float low = archive.field(bounds[0]);
  const float high = archive.field(bounds[1]);
  archive.expect(is_usable(low) && is_usable(high) && low <= high);
  if (width == 0.0F) return {1.0F, 0.0F};
  const std::array<float, 2> change{(high - low) / width, (low - space_.low[dim]) / width};
  archive.expect(all_usable(change));
  return change;
}

}  // namespace rung
