// Every teacher, in every kind of space that it takes.
#pragma once

#include "drill.hpp"
#include "rung/host/error.hpp"
#include "support/numbers.hpp"
#include "support/settings.hpp"

namespace rung::test {

inline constexpr Box<2> kBox{{-3.0F, 100.0F}, {5.0F, 101.0F}};

struct Subject {
  const TeacherKind* kind;
  SpaceKind space;
  bool own_model = true;  // Otherwise mmacl has the general one.
};

inline std::vector<Subject> all_subjects() {
  std::vector<Subject> subjects;
  for (const TeacherKind& kind : teacher_kinds()) {
    for (const SpaceKind space : {SpaceKind::discrete, SpaceKind::box, SpaceKind::instances}) {
      if (kind.traits->spaces.has(space)) subjects.push_back({&kind, space});
      if (&kind == find_teacher("mmacl")) subjects.push_back({&kind, space, false});
    }
  }
  return subjects;
}

// A teacher with all that it points to. A model is an untrained one.
class Pupil {
 public:
  explicit Pupil(Subject subject, int tasks = 20, std::vector<NamedValue> more = {},
                 std::uint64_t seed = 1)
      : name(subject.kind->traits->name) {
    Rng rng(3);
    for (int task = 0; task < tasks; ++task) {
      const Task point = kBox.space().random_task(rng);
      contexts_.insert(contexts_.end(), {point.context[0], point.context[1]});
    }
    request.space = subject.space == SpaceKind::discrete    ? TaskSpace::discrete(tasks)
                    : subject.space == SpaceKind::instances ? TaskSpace::instances(contexts_, 2)
                    : tasks == 1                            ? TaskSpace::box(kBox.low, kBox.low)
                                                            : kBox.space();
    request.seed = seed;
    request.target = request.space.random_task(rng);
    request.open_lessons = 64;
    const Span<const NamedValue> usual = tools::drill_settings(name);
    settings_.assign(usual.begin(), usual.end());
    settings_.insert(settings_.end(), more.begin(), more.end());
    request.settings = settings_;
    if (subject.kind->takes_model && subject.own_model) make_model(rng);
    std::size_t bytes = 0;
    REQUIRE_OK(subject.kind->measure(request, bytes));
    memory_ = host::HeapMemory(bytes);
    created = subject.kind->create(request, memory_, teacher_);
  }

  Teacher& teacher() {
    REQUIRE_OK(created);
    return *teacher_;
  }

  std::string name;
  TeacherRequest request;
  Status created;

 private:
  void make_model(Rng& rng) {
    model_.shape = {name == "mmacl" ? Method::mmacl : Method::mmacl_paper, request.space,
                    Context::losses, 4};
    weights_ = random_floats(model_.shape.weight_count(), rng);
    model_.weights = weights_;
    request.model = &model_;
  }

  Floats contexts_;
  std::vector<NamedValue> settings_;
  Floats weights_;
  Model model_;
  host::HeapMemory memory_;
  Teacher* teacher_ = nullptr;
};

#define FOR_EVERY_TEACHER                                                            \
  const Subject subject = GENERATE(from_range(all_subjects()));                      \
  INFO(subject.kind->traits->name << " in space " << static_cast<int>(subject.space) \
                                  << (subject.own_model ? "" : ", general"))

inline bool has_setting(const TeacherKind& kind, std::string_view name) {
  SettingEntries entries;
  kind.list_settings(entries);
  return std::any_of(entries.begin(), entries.end(),
                     [&](const auto& entry) { return name == entry.first.name; });
}

}  // namespace rung::test
