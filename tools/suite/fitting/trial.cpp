#include "trial.hpp"

#include "rung/meta/lifetime_cost.hpp"
#include "rung/teach/mmacl.hpp"

namespace rung::suite {
namespace {

class CueRecorder final : public Recorder {
 public:
  Status add(const Event& event) override {
    // The cues change only once in a tick, which is at least this long.
    if (event.kind != EventKind::episode || ++episodes_ % 8 != 0) return {};
    const auto cues = Eigen::Matrix<float, Cue::count, 1>::Map(mixer->cues().data());
    sum.noalias() += static_cast<float>(event.steps) * cues * cues.transpose();
    return {};
  }

  const GeneralMixer* mixer = nullptr;
  CueMoments sum = CueMoments::Zero();

 private:
  int episodes_ = 0;
};

TrialResult finish(host::Run& run, const Problem& problem) {
  host::check(run.lifetime().run());
  LifetimeResult result;
  host::check(run.lifetime().result(result));
  const LifetimeCost cost{static_cast<float>(result.steps_to_solve), result.solved};
  return {cost.charge(static_cast<float>(problem.budget.steps)), result.solved};
}

}  // namespace

int family_of(std::uint64_t seed) { return static_cast<int>(seed % training_families().size()); }

DrawnProblem training_problem(std::uint64_t seed) {
  return draw_varied_problem(training_families()[family_of(seed)], seed);
}

TrialResult run_general(const DrawnProblem& drawn, const Weights& weights, std::uint64_t seed) {
  const Model model{GeneralShape(), {weights.data(), Scorer::kWeights}};
  CueRecorder recorder;
  host::Run run(drawn.simulator, drawn.problem, {"mmacl", {}, &model}, seed, &recorder);
  recorder.mixer = static_cast<MmAclCore&>(run.teacher()).general();
  TrialResult result = finish(run, drawn.problem);
  result.moments = recorder.sum / std::max(recorder.sum(Cue::one, Cue::one), 1.0F);
  return result;
}

TrialResult run_uniform(const DrawnProblem& drawn, std::uint64_t seed) {
  host::Run run(drawn.simulator, drawn.problem, {"uniform"}, seed);
  return finish(run, drawn.problem);
}

}  // namespace rung::suite
