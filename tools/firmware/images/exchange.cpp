// One leg of a relay between the host and a board, both built from this file. For every teacher,
// and for the learner, it takes over the checkpoint that the last leg left, goes on, and leaves
// its own. What it loads must save again to the same bytes, but for rounding.
#include "board.hpp"
#include "cart_pole_setup.hpp"
#include "drill.hpp"
#include "paper_model.hpp"
#include "rung/store/checkpoint.hpp"
#include "rung/teach/uniform.hpp"

namespace {

using rung::Code;
using rung::require;
using rung::Status;

// A load works out the weights of a teacher's 4 tasks anew, and processors round differently. That
// may change each weight's lowest two bytes, and the checksum.
constexpr std::uint32_t kRoundedBytes = 4 * 2 + rung::Envelope::kChecksumBytes;

// Each takes its turn in it.
std::byte memory[rung::PpoCore::memory_bytes(rung::Learner<rung::CartPole>::size_of(kShape))];
rung::Learner<rung::CartPole> learner;
rung::Trainer<rung::CartPole> trainer;
rung::Uniform<Poles> pole_teacher;

// Counts the bytes that differ from those that the file already has.
struct Comparison {
  rung::Storage file;
  std::uint32_t differing = 0;

  rung::Storage storage() {
    const auto compare = [](void* context, std::uint32_t offset, const void* data,
                            std::uint32_t size) {
      Comparison& self = *static_cast<Comparison*>(context);
      std::array<std::uint8_t, 64> held{};
      if (size > held.size() || !self.file.read(self.file.context, offset, held.data(), size))
        return false;
      for (std::uint32_t i = 0; i < size; ++i)
        self.differing += held[i] != static_cast<const std::uint8_t*>(data)[i] ? 1 : 0;
      return true;
    };
    return {this, nullptr, compare, file.size};
  }
};

template <class Work, class... Objects>
Status run_leg(const char* name, Work work, Objects&... objects) {
  const rung::Storage earlier = board::open_file(name, board::Access::read);
  if (earlier.size > 0) {
    RUNG_TRY(rung::load_whole(earlier, objects...));
    Comparison comparison{earlier};
    RUNG_TRY(rung::save(comparison.storage(), objects...));
    if (comparison.differing > 0) board::report(name, comparison.differing);
    RUNG_TRY(require(comparison.differing <= kRoundedBytes, Code::changed, name));
    board::close_file(earlier);
  }
  RUNG_TRY(work());
  const rung::Storage next = board::open_file(name, board::Access::create);
  const Status status = rung::save(next, objects...);
  board::close_file(next);
  return status;
}

Status relay_teacher(const rung::TeacherKind& kind, std::uint64_t& lessons) {
  static constexpr rung::Box<2> kSquare{{0.0F, 0.0F}, {1.0F, 1.0F}};
  const char* const name = kind.traits->name;
  rung::TeacherRequest request;
  request.space = kind.traits->spaces.discrete ? rung::TaskSpace::discrete(4) : kSquare.space();
  request.target = rung::Task();
  request.settings = rung::tools::drill_settings(name);
  if (std::string_view(name) == "mmacl-paper") request.model = &kPaperModel;
  rung::Teacher* teacher = nullptr;
  RUNG_TRY(kind.create(request, {memory, sizeof memory}, teacher));
  rung::tools::Drill drill(*teacher);
  const auto work = [&] {
    RUNG_TRY(drill.run(254));  // This leaves ALP-GMM in the middle of a fit.
    teacher->next();           // One lesson stays out.
    RUNG_TRY(
        require(lessons == 0 || lessons == teacher->lessons_issued(), Code::wrong_order, name));
    lessons = teacher->lessons_issued();
    return Status();
  };
  return run_leg(name, work, *teacher, drill);
}

Status relay_learner() {
  RUNG_TRY(pole_teacher.init({}, kPoles));
  RUNG_TRY(learner.init(learner_config(), kShape, {memory, sizeof memory}));
  RUNG_TRY(trainer.init(learner));
  const auto work = [] {
    // It stops in the middle of an update.
    for (const std::uint64_t last = learner.updates() + 8;
         learner.updates() < last || !learner.update_due();) {
      RUNG_TRY(trainer.step(pole_teacher, nullptr, 1));
    }
    return learner.learn(100);
  };
  return run_leg("learner", work, pole_teacher, learner, trainer);
}

}  // namespace

Status run_image() {
  std::uint64_t lessons = 0;
  for (const rung::TeacherKind& kind : rung::teacher_kinds())
    RUNG_TRY(relay_teacher(kind, lessons));
  board::report("lessons", static_cast<std::uint32_t>(lessons));
  RUNG_TRY(relay_learner());
  float mean_return = 0.0F;
  RUNG_TRY(examine(learner.policy(), mean_return));
  board::report("updates", static_cast<std::uint32_t>(learner.updates()));
  board::report("mean_return", static_cast<std::uint32_t>(mean_return));
  return {};
}
