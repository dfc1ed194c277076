// Prints the score of an exported Pendulum policy, measured as `rung train` measured it.
#include <cstdio>

#include "policy.hpp"
#include "rung/envs/pendulum.hpp"
#include "rung/train/evaluation.hpp"

int main() {
  static rung::Actor<rung::Pendulum, kPolicyShape> actor;
  rung::Pendulum pendulum;
  rung::Rng rng(0x9E3779B97F4A7C15ULL + 153600, rung::Stream::evaluation);
  rung::Evaluation result;
  if (!actor.init(kPolicy).ok() ||
      !rung::evaluate(pendulum, actor, 0, {100, false}, rng, result).ok())
    return 1;
  std::printf("%f\n", result.mean_return);
}
