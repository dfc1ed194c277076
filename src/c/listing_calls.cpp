// The C calls that list the teachers and their settings.
#include "convert.hpp"
#include "rung/core/version.hpp"
#include "rung/teach/registry.hpp"

using namespace rung;
using namespace rung::c;

namespace {

// Counts a teacher's settings, and describes one of them.
class SettingFinder final : public SettingList {
 public:
  SettingFinder(const TeacherKind& kind, int wanted, rung_setting_info* info)
      : wanted_(wanted), info_(info) {
    kind.list_settings(*this);
  }

  void add(const Setting& setting, const Numbers& value) override {
    static_assert(RUNG_WHOLE == static_cast<int>(SettingKind::whole) &&
                  RUNG_LIST == static_cast<int>(SettingKind::list));
    if (count_++ != wanted_ || info_ == nullptr) return;
    *info_ = {info_->size,
              setting.name,
              setting.help,
              setting.choices,
              static_cast<std::int32_t>(setting.kind),
              setting.low,
              setting.high,
              value.size(),
              {}};
    std::copy(value.begin(), value.end(), info_->defaults);
  }
  int count() const { return count_; }

 private:
  int wanted_;
  rung_setting_info* info_;
  int count_ = 0;
};

template <class Info, class Describe>
rung_status with_kind(const char* name, Info* info, Describe describe) {
  const auto find = [&] {
    RUNG_TRY(check_size(*info));
    const TeacherKind* kind = find_teacher(name);
    RUNG_TRY(require(kind != nullptr, Code::unknown, "the teacher's name"));
    return describe(*kind);
  };
  return guarded(find, name, info);
}

}  // namespace

const char* rung_version() { return kVersion; }

const char* rung_teacher_name(int32_t index) {
  return index >= 0 && index < teacher_kinds().size() ? teacher_kinds()[index].traits->name
                                                      : nullptr;
}

rung_status rung_teacher_describe(const char* name, rung_teacher_info* info) {
  return with_kind(name, info, [&](const TeacherKind& kind) {
    const Spaces spaces = kind.traits->spaces;
    info->summary = kind.summary;
    info->spaces = (spaces.discrete ? RUNG_DISCRETE : 0) | (spaces.box ? RUNG_BOX : 0) |
                   (spaces.instances ? RUNG_INSTANCES : 0);
    info->needs = from_needs(kind.traits->needs);
    info->takes_model = kind.takes_model ? 1 : 0;
    info->default_capacity = kind.traits->default_capacity;
    info->setting_count = SettingFinder(kind, 0, nullptr).count();
    return Status();
  });
}

rung_status rung_teacher_setting(const char* name, int32_t index, rung_setting_info* info) {
  return with_kind(name, info, [&](const TeacherKind& kind) {
    const int count = SettingFinder(kind, index, info).count();
    return require(index >= 0 && index < count, Code::out_of_range, "the setting's index");
  });
}
