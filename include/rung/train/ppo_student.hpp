// The built-in PPO as a Student of any environment.
#pragma once

#include "rung/train/student.hpp"
#include "rung/train/trainer.hpp"

namespace rung {

template <class Env>
class PpoStudent : public Student {
 public:
  static constexpr std::size_t memory_bytes(const PpoShape& shape) {
    return bytes_for<Blocks>(shape);
  }

  // `environments` has one more than the shape says, for evaluation. The seed fixes the initial
  // weights and whatever the environments draw for a lifetime.
  Status init(PpoConfig config, const PpoShape& shape, Span<Env> environments, std::uint64_t seed,
              Memory memory) {
    RUNG_TRY(Learner<Env>::size_of(shape).check());
    RUNG_TRY(require(environments.size() == shape.environments + 1, Code::wrong_size,
                     "the list of environments"));
    RUNG_TRY(check_settings(config));
    RUNG_TRY(require(memory.bytes >= memory_bytes(shape), Code::too_small, "the student's memory"));
    Arena arena(memory);
    const Blocks blocks(arena, shape);
    config.seed = seed;
    RUNG_TRY(learner_.init(config, shape, blocks.learner));
    RUNG_TRY(trainer_.init(learner_, environments.first(shape.environments), seed, blocks.trainer));
    examined_ = &environments[shape.environments];
    start_lifetime(*examined_, seed);
    actor_memory_ = blocks.actor;
    actor_current_ = false;
    steps_taken = 0;
    return {};
  }

  Status step(Teacher& teacher, Listener& listener) override {
    actor_current_ = false;
    const Status status = trainer_.step(teacher, &listener);
    steps_taken = trainer_.steps();
    return status;
  }

  Status evaluate(const Task& task, const Trial& trial, Rng& rng, Evaluation& result) override {
    if (!actor_current_) {
      RUNG_TRY(actor_.init(learner_.policy(), actor_memory_, learner_.size().cached_observations));
      actor_current_ = true;
    }
    return rung::evaluate(*examined_, actor_, task, trial, rng, result);
  }

  Status play(const Policy& policy, const Task& task, bool sample_actions, Rng& rng,
              Spectator& spectator) override {
    RUNG_TRY(require(examined_ != nullptr, Code::not_initialised, "the student"));
    RUNG_TRY(policy.shape.check_same(learner_.size().policy()));
    actor_current_ = false;
    RUNG_TRY(actor_.init(policy, actor_memory_));
    return rung::play(*examined_, actor_, task, sample_actions, rng, spectator);
  }

  Status warm_start(const WarmStart& start) override {
    actor_current_ = false;
    return learner_.warm_start(start);
  }

  Status check(const Needs& needs) const override { return BorrowingTrainer<Env>::check(needs); }
  Policy policy() const override { return learner_.policy(); }
  WarmStart snapshot() const override { return learner_.snapshot(); }
  UpdateStatistics statistics() const override { return learner_.statistics(); }

  Playground* playground() override { return playground_.in(examined_); }

  void fields(Archive& archive) override {
    learner_.fields(archive);
    trainer_.fields(archive);
    steps_taken = trainer_.steps();
    actor_current_ = false;
  }

 private:
  struct Blocks {
    Memory learner, trainer, actor;

    constexpr Blocks(Arena& arena, const PpoShape& shape)
        : learner(arena.block(PpoCore::memory_bytes(Learner<Env>::size_of(shape)))),
          trainer(arena.block(BorrowingTrainer<Env>::memory_bytes(shape.environments))),
          actor(arena.block(BorrowingActor<Env>::memory_bytes(Learner<Env>::size_of(shape).policy(),
                                                              shape.cached_observations))) {}
  };

  Learner<Env> learner_;
  BorrowingTrainer<Env> trainer_;
  BorrowingActor<Env> actor_;
  Memory actor_memory_;
  Env* examined_ = nullptr;
  detail::PlaygroundOf<Env> playground_;
  bool actor_current_ = false;
};

}  // namespace rung
