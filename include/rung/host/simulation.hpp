// Whole lifetimes on the heap: a student, a teacher chosen by name, and the loop.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "rung/host/error.hpp"
#include "rung/rl/best_policy.hpp"
#include "rung/teach/model.hpp"
#include "rung/teach/registry.hpp"
#include "rung/train/lifetime.hpp"
#include "rung/train/ppo_student.hpp"

namespace rung::host {

// Makes a fresh student for a lifetime. It is called from many threads.
using Simulator =
    std::function<std::shared_ptr<Student>(const Problem& problem, std::uint64_t seed)>;

namespace detail {

// Environments side by side in memory. Each is made in its place, so it need not be movable.
template <class Env>
class EnvironmentList {
 public:
  explicit EnvironmentList(int most) : most_(most), data_(std::allocator<Env>().allocate(most)) {}
  EnvironmentList(const EnvironmentList&) = delete;
  EnvironmentList& operator=(const EnvironmentList&) = delete;
  ~EnvironmentList() {
    std::destroy_n(data_, size_);
    std::allocator<Env>().deallocate(data_, most_);
  }

  template <class Make>
  Span<Env> fill(const Make& make, std::uint64_t seed) {
    for (; size_ < most_; ++size_) ::new (static_cast<void*>(data_ + size_)) Env(make(seed));
    return {data_, size_};
  }

 private:
  int most_;
  int size_ = 0;
  Env* data_;
};

}  // namespace detail

// The built-in PPO in environments that `make(seed)` returns, given the lifetime's seed.
template <class Env, class Make>
Simulator simulator_from(Make make) {
  struct Held {
    explicit Held(const PpoShape& shape)
        : environments(shape.environments + 1), memory(PpoStudent<Env>::memory_bytes(shape)) {}
    detail::EnvironmentList<Env> environments;
    HeapMemory memory;
    PpoStudent<Env> student;
  };
  return [make](const Problem& problem, std::uint64_t seed) {
    check(Learner<Env>::size_of(problem.shape).check());
    const auto held = std::make_shared<Held>(problem.shape);
    check(held->student.init(problem.learner, problem.shape, held->environments.fill(make, seed),
                             seed, held->memory));
    return std::shared_ptr<Student>(held, &held->student);
  };
}

// The built-in PPO in copies of `prototype`.
template <class Env>
Simulator simulator(Env prototype = {}) {
  const auto shared = std::make_shared<const Env>(std::move(prototype));
  return simulator_from<Env>([shared](std::uint64_t /*seed*/) -> const Env& { return *shared; });
}

struct TeacherChoice {
  std::string name;
  std::vector<NamedValue> settings{};
  const Model* model = nullptr;
  int capacity = 0;  // 0 takes the teacher's default.
  int open_lessons = kDefaultOpenLessons;
  const TeacherKind* kind =
      nullptr;  // A teacher that is not the library's. Otherwise `name` finds it.
};

class HeapTeacher {
 public:
  HeapTeacher(const TeacherChoice& choice, const TaskSpace& space,
              const std::optional<Task>& target, std::uint64_t seed, const Region& region = {});
  Teacher& operator*() const { return *teacher_; }
  Teacher* operator->() const { return teacher_; }
  std::size_t bytes() const { return Memory(memory_).bytes; }

 private:
  HeapMemory memory_;
  Teacher* teacher_ = nullptr;
};

class EventList final : public Recorder {
 public:
  Status add(const Event& event) override {
    events.push_back(event);
    return {};
  }
  std::vector<Event> events;
};

// One lifetime, ready to run.
class Run {
 public:
  Run(const Simulator& simulator, const Problem& problem, const TeacherChoice& choice,
      std::uint64_t seed, Recorder* recorder = nullptr, const Validation& validation = {});
  // Under a teacher that the caller has made.
  Run(const Simulator& simulator, const Problem& problem, std::shared_ptr<Teacher> teacher,
      std::uint64_t seed, Recorder* recorder = nullptr, const Validation& validation = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  Lifetime& lifetime() { return lifetime_; }
  Teacher& teacher() { return *teacher_; }
  Student& student() { return *student_; }
  // One step of the lifetime. The policy with the highest measure so far is kept.
  void step();
  // Runs whatever is left. If a solved lifetime ends on a policy that no longer solves it, the
  // final score is that of best().
  LifetimeResult finish();

  struct Scored {
    WarmStart snapshot;  // Valid until the next step.
    float score = 0.0F;
  };
  Scored last();
  // The kept policy or the last one, whichever scores higher when both are measured anew.
  Scored best();

  void fields(Archive& archive);

 private:
  Simulator simulator_;
  Problem problem_;
  std::uint64_t seed_;
  std::shared_ptr<Teacher> teacher_;
  std::shared_ptr<Student> student_;
  Lifetime lifetime_;
  HeapMemory best_memory_;
  std::optional<BestPolicy> best_;  // If the student has a policy.
};

}  // namespace rung::host
