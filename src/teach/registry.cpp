#include "rung/teach/registry.hpp"

#include "rung/teach/accel.hpp"
#include "rung/teach/adr.hpp"
#include "rung/teach/alp_gmm.hpp"
#include "rung/teach/bandit.hpp"
#include "rung/teach/currot.hpp"
#include "rung/teach/ladder.hpp"
#include "rung/teach/learnability.hpp"
#include "rung/teach/manual.hpp"
#include "rung/teach/mmacl.hpp"
#include "rung/teach/mmacl_online.hpp"
#include "rung/teach/mmacl_paper.hpp"
#include "rung/teach/plr.hpp"
#include "rung/teach/procurl.hpp"
#include "rung/teach/random.hpp"
#include "rung/teach/round_robin.hpp"
#include "rung/teach/space.hpp"
#include "rung/teach/space_paper.hpp"
#include "rung/teach/spdl.hpp"
#include "rung/teach/target.hpp"
#include "rung/teach/uniform.hpp"

namespace rung {
namespace {

// mmacl-paper, with ALP-GMM in the same memory whenever it explores tasks that have contexts.
struct PaperWithExplorer {
  using Paper = detail::TeacherFactory<MmAclPaperCore>;
  using Explorer = detail::TeacherFactory<AlpGmmCore>;

  static bool needs_explorer(const TeacherRequest& request) {
    MmAclPaperConfig config;
    for (const NamedValue& named : request.settings) static_cast<void>(set_setting(config, named));
    return config.exploration > 0.0F && request.space.dims > 0 && request.explorer == nullptr;
  }

  static TeacherRequest for_explorer(const TeacherRequest& request) {
    TeacherRequest own;
    own.space = request.space;
    own.seed = 0;  // The paper's teacher draws from it with its own random numbers.
    return own;
  }

  static Status measure(const TeacherRequest& request, std::size_t& bytes) {
    std::size_t for_paper = 0;
    std::size_t extra = 0;
    RUNG_TRY(Paper::measure(request, for_paper));
    if (needs_explorer(request)) RUNG_TRY(Explorer::measure(for_explorer(request), extra));
    bytes = for_paper + extra;
    return {};
  }

  static Status create(const TeacherRequest& request, Memory memory, Teacher*& teacher) {
    if (!needs_explorer(request)) return Paper::create(request, memory, teacher);
    std::size_t bytes = 0;
    RUNG_TRY(Explorer::measure(for_explorer(request), bytes));
    TeacherRequest joined = request;
    RUNG_TRY(Explorer::create(for_explorer(request), memory, joined.explorer));
    return Paper::create(
        joined, {static_cast<std::byte*>(memory.data) + bytes, memory.bytes - bytes}, teacher);
  }

  static constexpr TeacherKind kind(const char* summary) {
    TeacherKind made = teacher_kind<MmAclPaperCore>(summary);
    made.measure = measure;
    made.create = create;
    return made;
  }
};

constexpr TeacherKind kKinds[] = {
    teacher_kind<TargetCore>("the target only, with no curriculum"),
    teacher_kind<RandomCore>("a random task, held for several updates"),
    teacher_kind<UniformCore>("a random task for each episode"),
    teacher_kind<RoundRobinCore>("every task in turn"),
    teacher_kind<ManualCore>("a list of stages, left by count or by success rate"),
    teacher_kind<BanditCore>("the task whose return changes fastest"),
    teacher_kind<LearnabilityCore>("tasks that the learner sometimes solves"),
    teacher_kind<MmAclCore>("a mixture chosen by a model that was fitted across many problems"),
    PaperWithExplorer::kind("MM-ACL as published: the most predicted progress on the target"),
    teacher_kind<MmAclOnlineCore>("MM-ACL without context, learned within one lifetime"),
    teacher_kind<SpaceCore>("instances ranked by the critic, easy or hard as the learner needs"),
    teacher_kind<SpacePaperCore>("SPaCE as published: a growing set whose values rise the most"),
    teacher_kind<AlpGmmCore>("regions where the return is changing"),
    teacher_kind<SpdlCore>("a Gaussian that moves to the target as the learner can follow"),
    teacher_kind<PlrCore>("replays of the levels that surprised the critic"),
    teacher_kind<AccelCore>("those replays, and mutations of them"),
    teacher_kind<AdrCore>("bounds that widen from an easy task"),
    teacher_kind<CurrotCore>("a cloud of tasks that moves to the aim while the learner succeeds"),
    teacher_kind<ProcurlCore>("half-learned tasks near a half-learned part of the aim"),
    teacher_kind<LadderCore>(
        "a level for each environment, up after a success, down after a failure"),
};

}  // namespace

Span<const TeacherKind> teacher_kinds() { return kKinds; }

const TeacherKind* find_teacher(std::string_view name, Span<const TeacherKind> kinds) {
  for (const TeacherKind& candidate : kinds) {
    if (name == candidate.traits->name) return &candidate;
  }
  return nullptr;
}

}  // namespace rung
