// The loop that joins a teacher, a learner and its environments, through their public calls.
//
//   static rung::Trainer<Robot> trainer;
//   status = trainer.init(learner, seed);
//   while (trainer.episodes() < 5000) status = trainer.step(teacher);
#pragma once

#include <limits>

#include "rung/rl/ppo.hpp"
#include "rung/train/listener.hpp"

namespace rung {

namespace detail {
template <class Env>
using StartLifetimeCall = decltype(std::declval<Env&>().start_lifetime(std::declval<Rng&>()));
template <class Env>
using FieldsCall = decltype(std::declval<Env&>().fields(std::declval<Archive&>()));
}  // namespace detail

// Draws what stays fixed for a whole lifetime, such as a layout, if the environment has any.
template <class Env>
void start_lifetime(Env& environment, std::uint64_t seed) {
  if constexpr (detail::kHas<detail::StartLifetimeCall, Env>) {
    Rng rng(seed, Stream::layout);
    environment.start_lifetime(rng);
  }
}

// Gives a teacher what the learner can tell of its last update. `start_value` maps a task to the
// critic's value, or is null.
inline Report report_of(const PpoCore& learner, Critic start_value = {}) {
  return {learner.losses(), learner.scores(), start_value, {}};
}

// A trainer over memory that the caller owns.
template <class Env>
class BorrowingTrainer {
  using Observation = typename RunnableEnvironment<Env>::Observation;
  using Action = typename RunnableEnvironment<Env>::Action;

 public:
  static constexpr std::size_t memory_bytes(int environments) {
    return bytes_for<Buffers>(environments);
  }

  // Refuses a teacher that needs what this environment cannot give.
  static Status check(const Needs& needs) {
    return require(!needs.critic || kHasStartObservation<Env>, Code::missing,
                   "the environment's start_observation(), which this teacher needs,");
  }

  // The learner and the environments, as many as its shape says, must outlive the trainer.
  Status init(Learner<Env>& learner, Span<Env> environments, std::uint64_t seed, Memory memory) {
    RUNG_TRY(require(learner.initialised(), Code::not_initialised, "the learner"));
    const int count = environments.size();
    RUNG_TRY(require(count == learner.size().environments, Code::wrong_size,
                     "the list of environments"));
    RUNG_TRY(require(memory.bytes >= memory_bytes(count), Code::too_small, "the trainer's memory"));
    Arena arena(memory);
    buffers_ = Buffers(arena, count);
    learner_ = &learner;
    environments_ = environments;
    for (Env& environment : environments) start_lifetime(environment, seed);
    rng_ = Rng(seed, Stream::environment);
    episodes_ = steps_ = 0;
    just_loaded_ = false;
    initialised_ = true;
    return {};
  }

  // Steps every environment once, and then learns if an update is due. With `slices`, an update
  // is spread over several calls, during which the environments wait. An episode whose
  // observation, reward or mask is refused is abandoned, and the next call goes on.
  Status step(Teacher& teacher, Listener* listener = nullptr, int slices = PpoCore::kWholeUpdate) {
    RUNG_TRY(require(initialised_, Code::not_initialised, "the trainer"));
    RUNG_TRY(require(teacher.initialised(), Code::not_initialised, "the teacher"));
    RUNG_TRY(check(teacher.needs()));
    if (just_loaded_) RUNG_TRY(drop_lost_episodes(teacher));
    if (!learner_->update_due()) RUNG_TRY(collect(teacher, listener));
    if (!learner_->update_due()) return {};
    RUNG_TRY(learner_->learn(slices));
    return learner_->update_due() ? Status() : report(teacher, listener);
  }

  std::uint64_t episodes() const { return episodes_; }
  std::uint64_t steps() const { return steps_; }

  // The learner and the teacher are not included. The environments are, if they have fields() and
  // their number is the same. Otherwise the episodes that were under way are given up at a load.
  void fields(Archive& archive) {
    archive.guard(initialised_);
    if (!initialised_) return;
    archive.section("trainer", 1, [&] {
      archive.label("trainer");
      rng_.fields(archive);
      archive.field(episodes_);
      archive.field(steps_);
      if (archive.loading()) just_loaded_ = true;
      if (!archive.section("environments", 1, Keep::in_flight,
                           [&] { environment_fields(archive); }))
        buffers_.assignments.fill({});
    });
  }

 private:
  static constexpr bool kSavesEnvironments = detail::kHas<detail::FieldsCall, Env>;

  struct Buffers {
    Span<RunningLesson> assignments;
    Span<Observation> observations;
    Span<Action> actions;
    Span<Mask<Action>> masks;

    constexpr Buffers() = default;
    constexpr Buffers(Arena& arena, int count)
        : assignments(arena.take<RunningLesson>(count)),
          observations(arena.take<Observation>(count)),
          actions(arena.take<Action>(count)),
          masks(arena.take<Mask<Action>>(kHasActionMask<Env> ? count : 0)) {}
  };

  void environment_fields(Archive& archive) {
    archive.depends_on("environments", environments_.size());
    for (int i = 0; i < environments_.size(); ++i) {
      if constexpr (kSavesEnvironments) environments_[i].fields(archive);
      buffers_.assignments[i].fields(archive);
      if constexpr (kSignalOf<Observation>.kinds > 0) {
        archive.array(buffers_.observations[i], kSignalOf<Observation>.kinds - 1);
      } else {
        archive.array(buffers_.observations[i]);
      }
    }
  }

  // A load may bring back only some of what an episode needs: its environment, its task, and the
  // teacher that set it.
  Status drop_lost_episodes(Teacher& teacher) {
    for (int i = 0; i < environments_.size(); ++i) {
      RunningLesson& running = buffers_.assignments[i];
      if (kSavesEnvironments && running.under_way && teacher.lessons_issued() > 0 &&
          teacher.space().contains(running.lesson.task)) {
        continue;
      }
      RUNG_TRY(learner_->abandon(i));
      // The teacher may no longer know the lesson.
      if (running.under_way) static_cast<void>(teacher.abandon(running.lesson));
      running.under_way = false;
    }
    just_loaded_ = false;
    return {};
  }

  // An episode starts only now, so that the teacher has heard of any update since the last one.
  Status collect(Teacher& teacher, Listener* listener) {
    for (int i = 0; i < environments_.size(); ++i) {
      RunningLesson& running = buffers_.assignments[i];
      if (running.under_way) continue;
      running = {teacher.next(), {}, true};
      buffers_.observations[i] = environments_[i].reset(running.lesson.task, rng_);
      const Status status =
          check_observations(kSignalOf<Observation>, {&buffers_.observations[i], 1});
      if (!status.ok()) return abandon(teacher, i, status);
    }
    RUNG_TRY(decide(teacher));
    Status first_failure;
    for (int i = 0; i < environments_.size(); ++i) {
      const Status status = advance(teacher, listener, i);
      if (first_failure.ok()) first_failure = status;
    }
    return first_failure;
  }

  Status decide([[maybe_unused]] Teacher& teacher) {
    if constexpr (kHasActionMask<Env>) {
      for (int i = 0; i < environments_.size(); ++i) {
        buffers_.masks[i] = environments_[i].action_mask();
        const Status status =
            check_masks({detail::kOptionsOf<Action>, buffers_.masks[i].data()}, 1);
        if (!status.ok()) return abandon(teacher, i, status);
      }
      return learner_->act_all(buffers_.observations, buffers_.masks, buffers_.actions);
    } else {
      return learner_->act_all(buffers_.observations, buffers_.actions);
    }
  }

  Status observe(const Step<Observation>& outcome, int index) {
    RUNG_TRY(require(!outcome.grade || is_within(*outcome.grade, 0.0F, 1.0F), Code::out_of_range,
                     "the episode's grade"));
    if constexpr (detail::kHas<detail::AppliedCall, Env>) {
      RUNG_TRY(learner_->applied(environments_[index].applied_action(), index));
    }
    return learner_->observe(outcome, buffers_.assignments[index].lesson.serial, index);
  }

  Status advance(Teacher& teacher, Listener* listener, int index) {
    RunningLesson& running = buffers_.assignments[index];
    const Step<Observation> outcome = environments_[index].step(buffers_.actions[index], rng_);
    const Status status = observe(outcome, index);
    if (!status.ok()) return abandon(teacher, index, status);
    buffers_.observations[index] = outcome.observation;
    running.episode.add(outcome.reward, outcome.success);
    if (outcome.grade) running.episode.grade = outcome.grade;
    ++steps_;
    if (!outcome.terminated && !outcome.truncated) return {};
    running.under_way = false;
    ++episodes_;
    RUNG_TRY(teacher.record(running.lesson, running.episode));
    return listener != nullptr ? listener->on_episode(running.lesson, running.episode) : Status();
  }

  Status abandon(Teacher& teacher, int index, Status cause) {
    buffers_.assignments[index].under_way = false;
    RUNG_TRY(learner_->abandon(index));
    RUNG_TRY(teacher.abandon(buffers_.assignments[index].lesson));
    return cause;
  }

  Status report(Teacher& teacher, Listener* listener) {
    auto start_value = [&]([[maybe_unused]] const Task& task) {
      // A refused observation leaves the NaN, which the teacher refuses in turn.
      float value = std::numeric_limits<float>::quiet_NaN();
      if constexpr (kHasStartObservation<Env>) {
        static_cast<void>(learner_->value(environments_[0].start_observation(task), value));
      }
      return value;
    };
    Report signals = report_of(*learner_, Critic::of(start_value));
    if (listener != nullptr) RUNG_TRY(listener->on_update(signals));
    return teacher.update(signals);
  }

  Buffers buffers_;
  Learner<Env>* learner_ = nullptr;
  Span<Env> environments_;
  Rng rng_;
  std::uint64_t episodes_ = 0;
  std::uint64_t steps_ = 0;
  bool just_loaded_ = false;
  bool initialised_ = false;
};

// A trainer that holds its memory and its environments.
template <class Env, int Environments = 1>
class Trainer : public BorrowingTrainer<Env> {
 public:
  Trainer() = default;
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  Status init(Learner<Env>& learner, std::uint64_t seed = 0) {
    return BorrowingTrainer<Env>::init(learner, own_environments_, seed, {memory_, sizeof memory_});
  }
  Env& environment(int index = 0) { return own_environments_[index]; }

 private:
  std::array<Env, Environments> own_environments_{};
  std::byte memory_[BorrowingTrainer<Env>::memory_bytes(Environments)];
};

}  // namespace rung
