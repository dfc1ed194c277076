// PPO on one task of an environment, with all that it needs.
#pragma once

#include <vector>

#include "rung/host/error.hpp"
#include "rung/teach/uniform.hpp"
#include "rung/train/ppo_student.hpp"
#include "support/catch.hpp"

namespace rung::test {

template <class Env>
struct Pupil final : PpoStudent<Env>, Listener {
  explicit Pupil(const PpoShape& shape, const PpoConfig& config = {}, int seed = 1)
      : environments(shape.environments + 1), memory(this->memory_bytes(shape)) {
    REQUIRE_OK(this->init(config, shape, environments, seed, memory));
    REQUIRE_OK(teacher.init({}));
  }

  Status on_episode(const Lesson& /*lesson*/, const Episode& episode) override {
    ++episodes;
    last_episode = episode;
    return {};
  }
  Status on_update(Report& /*report*/) override {
    ++updates;
    return {};
  }

  void train(int more_steps) {
    const std::uint64_t end = this->steps() + static_cast<std::uint64_t>(more_steps);
    while (this->steps() < end) host::check(this->step(teacher, *this));
  }
  Evaluation examine(const Trial& trial = {}) {
    Rng rng(0, Stream::evaluation);
    Evaluation result;
    REQUIRE_OK(this->evaluate(0, trial, rng, result));
    return result;
  }
  float score(const Trial& trial = {}) { return examine(trial).mean_return; }

  std::vector<Env> environments;
  host::HeapMemory memory;
  Uniform<Discrete<1>> teacher;
  int episodes = 0;
  int updates = 0;
  Episode last_episode;
};

}  // namespace rung::test
