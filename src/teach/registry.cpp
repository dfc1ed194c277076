#include "rung/teach/registry.hpp"

#include <type_traits>

#include "rung/teach/accel.hpp"
#include "rung/teach/adr.hpp"
#include "rung/teach/alp_gmm.hpp"
#include "rung/teach/bandit.hpp"
#include "rung/teach/learnability.hpp"
#include "rung/teach/manual.hpp"
#include "rung/teach/mmacl.hpp"
#include "rung/teach/mmacl_online.hpp"
#include "rung/teach/mmacl_paper.hpp"
#include "rung/teach/plr.hpp"
#include "rung/teach/random.hpp"
#include "rung/teach/round_robin.hpp"
#include "rung/teach/space.hpp"
#include "rung/teach/space_paper.hpp"
#include "rung/teach/spdl.hpp"
#include "rung/teach/target.hpp"
#include "rung/teach/uniform.hpp"

namespace rung {
namespace {

template <class Config, class = void>
constexpr bool kTakesModel = false;
template <class Config>
constexpr bool kTakesModel<Config, std::void_t<decltype(Config::model)>> = true;

template <class Core>
struct Factory {
  using Built = Borrowing<Core>;
  using Config = typename Built::Config;

  static TeacherSize size_of(const TeacherRequest& request) {
    TeacherSize size = Built::default_size(request.space);
    if (request.capacity != 0) size.capacity = request.capacity;
    if (request.capacity == 0 && request.model != nullptr && kTakesModel<Config>)
      size.capacity = request.model->shape.units;
    size.open_lessons = request.open_lessons;
    return size;
  }

  static Status measure(const TeacherRequest& request, std::size_t& bytes) {
    const TeacherSize size = size_of(request);
    RUNG_TRY(size.check());
    bytes = kAlignment + sizeof(Built) + Built::memory_bytes(size);
    return {};
  }

  static Status create(const TeacherRequest& request, Memory memory, Teacher*& teacher) {
    Config config;
    static_cast<TeacherConfig&>(config) = request;
    for (const NamedValue& named : request.settings) RUNG_TRY(set_setting(config, named));
    if constexpr (kTakesModel<Config>) config.model = request.model;
    if constexpr (std::is_same_v<Config, MmAclPaperConfig>) config.explorer = request.explorer;

    std::size_t bytes = 0;
    RUNG_TRY(measure(request, bytes));
    RUNG_TRY(require(memory.data != nullptr && memory.bytes >= bytes, Code::too_small,
                     "the teacher's memory"));
    Built& built = Arena(memory).take<Built>(1)[0];
    const TeacherSize size = size_of(request);
    RUNG_TRY(built.init(config, request.space, size, {&built + 1, Built::memory_bytes(size)}));
    teacher = &built;
    return {};
  }

  static void list_settings(SettingList& list) { list.add_all(Config()); }
};

template <class Core>
constexpr TeacherKind kind(const char* summary) {
  return {&Core::kTraits, summary, Factory<Core>::measure, Factory<Core>::create,
          Factory<Core>::list_settings};
}

constexpr TeacherKind kKinds[] = {
    kind<TargetCore>("the target only, with no curriculum"),
    kind<RandomCore>("a random task, held for several updates"),
    kind<UniformCore>("a random task for each episode"),
    kind<RoundRobinCore>("every task in turn"),
    kind<ManualCore>("a list of stages, left by count or by success rate"),
    kind<BanditCore>("the task whose return changes fastest"),
    kind<LearnabilityCore>("tasks that the learner sometimes solves"),
    kind<MmAclCore>("a mixture from a meta-trained model of whole lifetimes"),
    kind<MmAclPaperCore>("MM-ACL as published: the most predicted progress on the target"),
    kind<MmAclOnlineCore>("MM-ACL without context, learned within one lifetime"),
    kind<SpaceCore>("instances ranked by the critic, easy or hard as the learner needs"),
    kind<SpacePaperCore>("SPaCE as published: a growing set whose values rise the most"),
    kind<AlpGmmCore>("regions where the return is changing"),
    kind<SpdlCore>("a Gaussian that moves to the target as the learner can follow"),
    kind<PlrCore>("replays of the levels that surprised the critic"),
    kind<AccelCore>("those replays, and mutations of them"),
    kind<AdrCore>("bounds that widen from an easy task"),
};

}  // namespace

Span<const TeacherKind> teacher_kinds() { return kKinds; }

const TeacherKind* find_teacher(std::string_view name) {
  for (const TeacherKind& candidate : kKinds) {
    if (name == candidate.traits->name) return &candidate;
  }
  return nullptr;
}

}  // namespace rung
