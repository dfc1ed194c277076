// Training families about finding a way.
#include <numeric>

#include "training.hpp"

namespace rung::suite {
namespace {

// Three corridors of the unit square, joined at alternate ends. The goal ends the top one.
struct Maze {
  using Observation = Reals<5>;
  using Action = Choice<4>;
  float stride;
  float x = 0.0F, y = 0.0F;
  int steps = 0;

  static int corridor(float height) { return std::min(static_cast<int>(3.0F * height), 2); }
  Observation reset(const Task& task, Rng& /*rng*/) {
    x = task.context[0];
    y = task.context[1];
    steps = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& rng) {
    const float move = stride * rng.uniform(0.8F, 1.2F) * (action.index % 2 == 0 ? 1.0F : -1.0F);
    if (action.index < 2) {
      x = std::clamp(x + move, 0.0F, 1.0F);
    } else {
      const float to = std::clamp(y + move, 0.0F, 1.0F);
      const bool gap = std::min(corridor(y), corridor(to)) == 0 ? x > 0.75F : x < 0.25F;
      if (corridor(to) == corridor(y) || gap) y = to;
    }
    const bool there = corridor(y) == 2 && x > 0.9F;
    return {observe(), one_if(there), there, ++steps >= 70, there};
  }
  Observation observe() const {
    Observation seen{2.0F * x - 1.0F, 2.0F * y - 1.0F};
    seen[2 + corridor(y)] = 1.0F;
    return seen;
  }
};

// A wall lies between the rover and its goal. The task is how far it reaches to each side, and the
// rover's distance.
struct Detour {
  using Observation = Reals<4>;
  using Action = Reals<2>;
  float nearness_pay;
  float x = 0.0F, y = 0.0F, left = 0.0F, right = 0.0F;
  int steps = 0;

  Observation reset(const Task& task, Rng& rng) {
    left = task.context[0];
    right = task.context[1];
    x = rng.uniform(-0.1F, 0.1F);
    y = -task.context[2];
    steps = 0;
    return {x, y, left, right};
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const float before = length_of(x, y - 0.4F);
    x += 0.15F * clipped(action[0]);
    const float to = y + 0.15F * clipped(action[1]);
    const bool struck = y * to <= 0.0F && x > -left && x < right;
    y = to;
    const float after = length_of(x, y - 0.4F);
    const bool there = after < 0.25F;
    const float reward = one_if(there) + nearness_pay * (before - after);
    return {{x, y, left, right}, reward, there || struck, ++steps >= 40, there};
  }
};

// A task is a list of steps. Each step shows its own symbol and needs its own key, and a wrong key
// ends the episode once the allowed slips are used up.
struct Sequence {
  static constexpr int kSymbols = 24;
  using Observation = Reals<kSymbols>;
  using Action = Choice<4>;
  std::shared_ptr<const std::vector<std::vector<int>>> tasks;
  std::array<int, kSymbols> keys{};
  int allowed_slips = 0;
  int task = 0, done = 0, slips = 0;

  Sequence(std::vector<std::vector<int>> lists, int slips_allowed, Rng& rng)
      : tasks(std::make_shared<const std::vector<std::vector<int>>>(std::move(lists))),
        allowed_slips(slips_allowed) {
    for (int& key : keys) key = rng.below(4);
  }
  Observation reset(const Task& chosen, Rng& /*rng*/) {
    task = chosen.index;
    done = slips = 0;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& /*rng*/) {
    const std::vector<int>& list = (*tasks)[task];
    ++(action.index == keys[list[done]] ? done : slips);
    if (done == static_cast<int>(list.size())) return {{}, 1.0F, true, false, true};
    return {observe(), 0.0F, slips > allowed_slips};
  }
  Observation observe() const {
    Observation seen{};
    seen[(*tasks)[task][done]] = 1.0F;
    return seen;
  }
};

// A corridor of rooms, each closed by a door that opens to a switch at one of its cells. A task is
// the room to start in and the room to reach. Sooner pays more, and the task is not shown.
struct Errands {
  static constexpr int kMostRooms = 6;
  static constexpr int kCells = 5;
  static constexpr int kSteps = 100;
  using Observation = Reals<kMostRooms + kCells + 1>;
  using Action = Choice<4>;  // Back, forward, press, or a slip that may end the episode.
  std::shared_ptr<const std::vector<std::array<int, 2>>> walks;
  std::array<int, kMostRooms> switches{};
  float danger = 0.0F;
  int room = 0, cell = 0, last_room = 0, steps = 0;
  bool open = false;

  Observation reset(const Task& task, Rng& /*rng*/) {
    room = (*walks)[task.index][0];
    last_room = (*walks)[task.index][1];
    cell = steps = 0;
    open = false;
    return observe();
  }
  Step<Observation> step(const Action& action, Rng& rng) {
    if (action.index == 0) cell = std::max(cell - 1, 0);
    if (action.index == 1) cell = std::min(cell + 1, open ? kCells : kCells - 1);
    if (action.index == 2) open = cell == switches[room] && !open;
    ++steps;
    if (cell == kCells) {
      if (room == last_room)
        return {{}, 1.0F - 0.5F * static_cast<float>(steps) / kSteps, true, false, true};
      ++room;
      cell = 0;
      open = false;
    }
    return {observe(), 0.0F, action.index == 3 && rng.chance(danger), steps >= kSteps};
  }
  Observation observe() const {
    Observation seen{};
    seen[room] = seen[kMostRooms + cell] = 1.0F;
    seen.back() = one_if(open);
    return seen;
  }
};

// These learners have few weights to move, so they get small updates and a low rate.
void draw_sequence_learner(Blueprint& plan, Rng& rng) {
  draw_learner(plan, 0.7F, 80000, rng);
  Problem& problem = plan.problem;
  problem.shape.rollout_steps = 128 << rng.below(2);
  problem.learner.adam.learning_rate *= 0.5F;
  problem.learner.normalise_observations = false;
  problem.measure.every_updates = 2;
  problem.measure.trial.sample_actions = true;
  plan.decoys.steps = 10;
}

}  // namespace

Blueprint draw_maze(Rng& rng) {
  Blueprint plan = blueprint(Maze{rng.uniform(0.07F, 0.1F)});
  plan.dimensions = {{0.0F, 1.0F, 0.8F, rng.uniform(0.0F, 0.5F)},
                     {0.0F, 1.0F, 0.9F, rng.uniform(0.0F, 0.25F)}};
  plan.route = [](float level, Rng& /*rng*/) {
    const float along = std::min(3.0F * level, 2.999F);
    const float part = along - std::floor(along);
    return Task::at(
        {along >= 1.0F && along < 2.0F ? part : 1.0F - part, (2.5F - std::floor(along)) / 3.0F});
  };
  draw_learner(plan, 0.8F, 200000, rng);
  plan.problem.measure.trial.sample_actions = true;
  plan.problem.learner.entropy_weight = rng.uniform(0.01F, 0.04F);
  plan.decoys.steps = 60;
  return plan;
}

Blueprint draw_detour(Rng& rng) {
  const float pay = rng.uniform(0.05F, 0.2F);
  Blueprint plan = blueprint(Detour{pay});
  plan.dimensions = {{0.0F, 1.2F, 0.0F, rng.uniform(0.7F, 1.2F)},
                     {0.0F, 1.2F, 0.0F, rng.uniform(0.7F, 1.2F)},
                     {0.2F, 1.0F, 0.2F, rng.uniform(0.5F, 1.0F)}};
  draw_learner(plan, 0.8F + 0.7F * pay, 200000, rng);
  return plan;
}

Blueprint draw_lock(Rng& rng) {
  const int digits = 12 + rng.below(Sequence::kSymbols - 11);
  const int stride = 1 + rng.below(3);
  std::vector<std::vector<int>> lists;
  for (int left = 1 + (digits - 1) % stride; left <= digits; left += stride) {
    lists.emplace_back(left);
    std::iota(lists.back().begin(), lists.back().end(), digits - left);
  }
  Blueprint plan = blueprint(Sequence(lists, rng.below(3), rng));
  plan.count = static_cast<int>(lists.size());
  plan.target_index = plan.count - 1;
  plan.form = Form::ladder;
  draw_sequence_learner(plan, rng);
  return plan;
}

// The target has the first half of the symbols. The other tasks take a few from either half.
Blueprint draw_recipes(Rng& rng) {
  constexpr int kHalf = Sequence::kSymbols / 2;
  std::vector<std::vector<int>> lists(static_cast<int>(log_uniform(rng, 8.0F, 200.0F)));
  for (std::size_t task = 0; task < lists.size(); ++task) {
    // The first four cover the target between them, so that it can always be learned.
    const bool covers = task < 4;
    const int first = covers || rng.chance(0.5F) ? 0 : kHalf;
    lists[task].resize(covers ? 3 + rng.below(3) : 1 + rng.below(kHalf));
    const int start = covers ? 3 * static_cast<int>(task) : rng.below(kHalf);
    for (std::size_t step = 0; step < lists[task].size(); ++step)
      lists[task][step] = first + (start + static_cast<int>(step)) % kHalf;
  }
  lists.back().resize(kHalf);
  std::iota(lists.back().begin(), lists.back().end(), 0);
  Blueprint plan = blueprint(Sequence(lists, rng.below(2), rng));
  plan.count = static_cast<int>(lists.size());
  plan.target_index = plan.count - 1;
  plan.form = Form::jumble;
  plan.route = [last = plan.target_index](float level, Rng& draws) {
    return Task(draws.chance(level) ? last : draws.below(4));
  };
  draw_sequence_learner(plan, rng);
  return plan;
}

Blueprint draw_errands(Rng& rng) {
  const int rooms = 3 + rng.below(Errands::kMostRooms - 3);
  // The room past the target's last is learnable, and of no use.
  std::vector<std::array<int, 2>> walks{{rooms, rooms}};
  for (int first = rooms - 1; first > 0; --first) {
    walks.push_back({first, rooms - 1});
    if (rng.chance(0.5F)) walks.push_back({first - 1, first - 1 + rng.below(2)});
  }
  walks.push_back({0, rooms - 1});
  Errands errands{std::make_shared<const std::vector<std::array<int, 2>>>(walks)};
  for (int& cell : errands.switches) cell = rng.below(Errands::kCells);
  errands.danger = rng.uniform(0.0F, 0.1F);
  Blueprint plan = blueprint(errands);
  plan.count = static_cast<int>(walks.size());
  plan.target_index = plan.count - 1;
  plan.form = Form::jumble;
  draw_learner(plan, 0.6F, 200000, rng);
  plan.problem.learner.adam.learning_rate *= 0.6F;
  plan.problem.learner.entropy_weight = rng.uniform(0.01F, 0.05F);
  plan.problem.learner.normalise_observations = false;
  plan.problem.measure.trial.sample_actions = true;
  plan.decoys.steps = 60;
  return plan;
}

}  // namespace rung::suite
