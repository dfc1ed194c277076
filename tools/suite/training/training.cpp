#include "training.hpp"

namespace rung::suite {
namespace {

template <class T>
T one_of(Rng& rng, std::initializer_list<T> choices) {
  return choices.begin()[rng.below(static_cast<int>(choices.size()))];
}

void vary_tasks(Blueprint& plan, Rng& rng) {
  plan.goal = one_of(
      rng, {Goal::target, Goal::target, Goal::target, Goal::target, Goal::region, Goal::whole});
  if (rng.chance(0.2F)) plan.reports_success = false;
  if (plan.dimensions.empty()) {
    if (plan.goal == Goal::region) plan.goal = Goal::target;
    return;
  }
  plan.form = one_of(rng, {Form::box, Form::box, Form::box, Form::box, Form::instances,
                           Form::instances, Form::ladder, Form::jumble});
  plan.count = static_cast<int>(plan.form == Form::instances ? log_uniform(rng, 30.0F, 2000.0F)
                                                             : log_uniform(rng, 4.0F, 60.0F));
  if (rng.chance(0.15F)) plan.most_idle_dimensions = 8;
}

}  // namespace

const std::vector<Family>& training_families() {
  static const std::vector<Family> families{
      {"reach", "a two-link arm is paid only for stopping at a point", draw_reach},
      {"pose", "3 to 12 joints must all come to rest at zero", draw_pose},
      {"push", "a pusher must bring a puck to a mark", draw_push},
      {"peg", "a peg must find its slot without striking the rim", draw_peg},
      {"throw", "one throw at a mark, paid by the miss, on many environments", draw_throw},
      {"catch", "a paddle must catch balls from everywhere", draw_catch},
      {"balancer", "a two-wheeled robot must stay up while it is shoved", draw_balancer},
      {"waiter", "that robot must roll to a table, and stay there for a long time", draw_waiter},
      {"lander", "a soft landing on a pad, with a shaped reward", draw_lander},
      {"hurdles", "a runner is paid for distance until it trips", draw_hurdles},
      {"hill", "a weak car must rock its way out of a valley", draw_hill},
      {"track", "a mass must follow a moving point, at a quadratic cost", draw_track},
      {"slalom", "a cart must stay on a winding road", draw_slalom},
      {"kerb", "a cart that is paid for nearness must back up to jump a kerb", draw_kerb},
      {"maze", "winding corridors, where the task is the start", draw_maze},
      {"detour", "a reward for nearness leads a rover into a wall", draw_detour},
      {"lock", "a combination lock, of which some digits are already set", draw_lock},
      {"recipes", "tasks share steps, and only some of them help the target", draw_recipes},
      {"errands", "a few walks through a row of doors, each with its own switch", draw_errands},
  };
  return families;
}

void draw_learner(Blueprint& plan, float solved_score, int budget_steps, Rng& rng) {
  Problem& problem = plan.problem;
  const int width = one_of(rng, {16, 16, 32});
  problem.shape.hidden = {width, width};
  problem.shape.activation = one_of(rng, {Activation::tanh, Activation::relu});
  problem.shape.environments = one_of(rng, {1, 1, 1, 1, 4, 8, 16, 32, 64});
  problem.shape.rollout_steps = one_of(rng, {512, 512, 1024, 1024, 2048});
  problem.shape.micro_batch = 128;
  problem.learner.adam.learning_rate = log_uniform(rng, 8e-4F, 4e-3F);
  problem.learner.epochs = 3 + rng.below(2);
  problem.learner.minibatch_steps = 128;
  problem.learner.discount = one_of(rng, {0.95F, 0.97F, 0.99F});
  problem.learner.entropy_weight = one_of(rng, {0.0F, 0.003F, 0.01F});
  problem.learner.initial_action_sd = rng.uniform(0.5F, 0.9F);
  problem.learner.normalise_observations = rng.chance(0.7F);
  problem.measure.every_updates = problem.shape.rollout_steps < 1024 ? 2 : 1;
  problem.measure.trial.episodes = 12;
  problem.measure.trial.sample_actions = rng.chance(0.5F);
  problem.measure.solved_score = solved_score;
  problem.budget.steps = budget_steps;
  plan.steepness = rng.uniform(1.0F, 2.2F);
}

DrawnProblem draw_varied_problem(const Family& family, std::uint64_t seed) {
  Rng rng(seed, Stream::user);
  Blueprint plan = family.draw(rng);
  if (rng.chance(0.6F)) vary_tasks(plan, rng);
  Problem& problem = plan.problem;
  if (plan.reports_success && rng.chance(0.2F)) {
    plan.return_noise = rng.uniform(0.05F, 0.4F) * (plan.decoys.won - plan.decoys.lost);
    problem.measure.by_success = true;
    problem.measure.solved_score = 0.8F;
  }
  // A learner that counts in episodes, as one on a robot may. Short episodes are not free for it.
  if (problem.shape.environments == 1 && rng.chance(0.35F)) {
    problem.shape.rollout_episodes = one_of(rng, {4, 8, 16});
    problem.learner.adam.learning_rate *= 0.4F;
    problem.measure.every_episodes = std::max(16, 800 / plan.decoys.steps);
    problem.budget.episodes = 2 * problem.budget.steps / plan.decoys.steps;
  }
  return draw_problem(plan, rng);
}

}  // namespace rung::suite
