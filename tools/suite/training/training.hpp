// The families that the general model is fitted on.
#pragma once

#include <algorithm>
#include <cmath>

#include "../disguise.hpp"
#include "rung/math/trigonometry.hpp"

namespace rung::suite {

Blueprint draw_reach(Rng& rng);
Blueprint draw_pose(Rng& rng);
Blueprint draw_push(Rng& rng);
Blueprint draw_peg(Rng& rng);
Blueprint draw_throw(Rng& rng);
Blueprint draw_catch(Rng& rng);

Blueprint draw_balancer(Rng& rng);
Blueprint draw_waiter(Rng& rng);
Blueprint draw_lander(Rng& rng);
Blueprint draw_hurdles(Rng& rng);
Blueprint draw_hill(Rng& rng);
Blueprint draw_track(Rng& rng);
Blueprint draw_slalom(Rng& rng);
Blueprint draw_kerb(Rng& rng);

Blueprint draw_maze(Rng& rng);
Blueprint draw_detour(Rng& rng);
Blueprint draw_lock(Rng& rng);
Blueprint draw_recipes(Rng& rng);
Blueprint draw_errands(Rng& rng);

// The same families with other forms, goals, rewards and learners than their usual ones.
DrawnProblem draw_varied_problem(const Family& family, std::uint64_t seed);

// Gives a blueprint a small PPO with random settings, and a measure that suits it.
void draw_learner(Blueprint& plan, float solved_score, int budget_steps, Rng& rng);

inline float log_uniform(Rng& rng, float low, float high) {
  return low * std::exp(rng.uniform() * std::log(high / low));
}
inline float either_sign(Rng& rng) { return rng.chance(0.5F) ? 1.0F : -1.0F; }
inline float clipped(float action) { return std::clamp(action, -1.0F, 1.0F); }
inline float length_of(float x, float y) { return std::sqrt(x * x + y * y); }
inline float one_if(bool condition) { return condition ? 1.0F : 0.0F; }

}  // namespace rung::suite
