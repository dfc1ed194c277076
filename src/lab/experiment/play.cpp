#include "rung/lab/play.hpp"

#include <utility>

#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

constexpr int kMostSteps = 1000000;

std::vector<float> as_floats(const SignalValues& values) {
  std::vector<float> all(values.reals.begin(), values.reals.end());
  all.insert(all.end(), values.symbols.begin(), values.symbols.end());
  for (const int choice : values.choices) all.push_back(static_cast<float>(choice));
  return all;
}

class Keeper final : public Spectator {
 public:
  explicit Keeper(Playback& playback) : playback_(playback) {}

  Canvas* canvas() override { return &drawing_; }
  Status on_frame(const Frame& frame) override {
    playback_.moments.push_back({as_floats(frame.observation), as_floats(frame.action),
                                 frame.reward, std::exchange(drawing_, {})});
    if (frame.step > 0) playback_.episode.add(frame.reward, frame.success >= 1.0F);
    return require(frame.step < kMostSteps, Code::out_of_range,
                   "the episode's length (1,000,000 steps at most)");
  }

 private:
  Playback& playback_;
  Sketch drawing_;
};

std::string listed(const std::vector<float>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const float value : values)
    texts.push_back(host::fixed(value, value == std::floor(value) ? 0 : 3));
  return host::join(texts, " ");
}

}  // namespace

Table Playback::table() const {
  Table table{{"step", "action", "reward", "observation"}};
  for (const Moment& moment : moments) {
    table.rows.push_back({std::to_string(table.rows.size()), listed(moment.action),
                          moment.action.empty() ? "" : listed({moment.reward}),
                          listed(moment.observation)});
  }
  return table;
}

Playback play(const Environment& environment, const host::Stored& checkpoint,
              const PlayOptions& options) {
  if (!checkpoint.policy_shape) throw host::Error("the file holds no policy to play");
  const Policy policy = checkpoint.policy();
  Setup setup = environment.draw ? environment.draw(checkpoint.seed) : Setup(environment);
  Problem& problem = setup.problem;
  static_cast<NetworkShape&>(problem.shape) = policy.shape.layers;
  problem.shape.shared_critic = policy.shape.has_value;
  problem.shape.environments = 1;

  Rng rng(options.seed, Stream::evaluation);
  const TaskSpace& space = problem.space;
  Playback playback{options.task.value_or(problem.target.value_or(space.random_task(rng)))};
  if (!space.contains(playback.task))
    throw host::Error("the task is not one of " + environment.name + "'s");
  if (space.finite()) playback.task = space.task(playback.task.index);
  Keeper keeper(playback);
  host::check(setup.simulator(problem, checkpoint.seed)
                  ->play(policy, playback.task, problem.measure.trial.sample_actions, rng, keeper),
              environment.name);
  return playback;
}

}  // namespace rung::lab
