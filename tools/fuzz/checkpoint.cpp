// Checkpoints of a whole lifetime, under each teacher that needs no model: whatever is accepted
// must go on training, or fail with a status. Some are loaded as after a firmware update.
#include "rung/store/checkpoint.hpp"
#include "drill.hpp"
#include "mutate.hpp"
#include "rung/envs/benchmarks.hpp"
#include "rung/envs/cart_pole.hpp"
#include "rung/host/simulation.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rung;
  if (size < 2) return 0;
  const TeacherTraits& traits = *teacher_kinds()[data[0] % teacher_kinds().size()].traits;
  const std::string name = traits.name;
  if (name == "mmacl-paper") return 0;

  Problem problem = cart_pole_problem();
  if (traits.spaces.instances && !(traits.spaces.box && (data[1] & 16U) != 0))
    problem.space = TaskSpace::instances(CartPole::kThreeLengths, 1);
  problem.shape.hidden = {2};
  problem.shape.lstm_units = data[1] % 2;
  problem.shape.sequence_steps = 3;
  problem.shape.rollout_steps = 16;
  problem.shape.environments = 2;
  problem.learner.epochs = 1;
  problem.measure.every_updates = 1000;
  const Span<const NamedValue> settings = tools::drill_settings(name);
  host::TeacherChoice choice{
      name, {settings.begin(), settings.end()}, nullptr, name == "manual" ? 20 : 16};
  choice.open_lessons = 32;
  host::Run run(host::simulator<CartPole>(), problem, choice, 1);
  for (int step = 0; step < 45; ++step) host::check(run.lifetime().step());

  std::vector<std::uint8_t> bytes(checkpoint_bytes(run.lifetime()));
  host::check(save(buffer_storage(bytes), run.lifetime()));
  apply_edits(bytes, data + 2, size - 2);

  if ((data[1] & 2U) != 0) problem.shape.rollout_steps = 12;
  if ((data[1] & 4U) != 0 && problem.space.finite())
    problem.space.contexts = problem.space.contexts.first(--problem.space.tasks);
  if ((data[1] & 8U) != 0) choice.capacity += 4;
  host::Run updated(host::simulator<CartPole>(), problem, choice, 1);
  if (!load(read_only_storage(bytes), updated.lifetime()).ok()) return 0;
  for (int step = 0; step < 40; ++step) static_cast<void>(updated.lifetime().step());
  return 0;
}
