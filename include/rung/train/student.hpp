// A learner in its environment, with their types hidden, so that lifetimes and meta-training are
// compiled once for all environments.
#pragma once

#include "rung/rl/warm_start.hpp"
#include "rung/train/evaluation.hpp"
#include "rung/train/listener.hpp"
#include "rung/train/play.hpp"
#include "rung/train/playground.hpp"

namespace rung {

class Student {
 public:
  // One step of training in each environment.
  virtual Status step(Teacher& teacher, Listener& listener) = 0;
  // Changes nothing that training depends on.
  virtual Status evaluate(const Task& task, const Trial& trial, Rng& rng, Evaluation& result) = 0;
  // Refuses a teacher whose needs it cannot meet.
  virtual Status check(const Needs& needs) const = 0;
  virtual void fields(Archive& archive) = 0;
  // Empty if the student has none.
  virtual Policy policy() const { return {}; }
  virtual WarmStart snapshot() const { return {policy()}; }
  virtual Status warm_start(const WarmStart& /*start*/) {
    return {Code::unsupported, "a warm start of this student"};
  }
  // Shows one episode of any policy that has this student's networks. Training is not affected.
  virtual Status play(const Policy& /*policy*/, const Task& /*task*/, bool /*sample_actions*/,
                      Rng& /*rng*/, Spectator& /*spectator*/) {
    return {Code::unsupported, "playing an episode of this student"};
  }
  // Of the last update. Zeros if the student has none.
  virtual UpdateStatistics statistics() const { return {}; }
  // Null unless its environment can turn a state into a task. evaluate() ends its episode.
  virtual Playground* playground() { return nullptr; }

  std::uint64_t steps() const { return steps_taken; }

 protected:
  ~Student() = default;

  std::uint64_t steps_taken = 0;
};

}  // namespace rung
