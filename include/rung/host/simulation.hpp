// Whole lifetimes on the heap: a student, a teacher chosen by name, and the loop.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "rung/host/error.hpp"
#include "rung/teach/model.hpp"
#include "rung/teach/registry.hpp"
#include "rung/train/lifetime.hpp"
#include "rung/train/ppo_student.hpp"

namespace rung::host {

// Makes a fresh student for a lifetime. It is called from many threads.
using Simulator =
    std::function<std::shared_ptr<Student>(const Problem& problem, std::uint64_t seed)>;

// The built-in PPO in copies of `prototype`.
template <class Env>
Simulator simulator(Env prototype = {}) {
  struct Held {
    std::vector<Env> environments;
    HeapMemory memory;
    PpoStudent<Env> student;
  };
  const auto shared = std::make_shared<const Env>(std::move(prototype));
  return [shared](const Problem& problem, std::uint64_t seed) {
    check(Learner<Env>::size_of(problem.shape).check());
    const auto held = std::make_shared<Held>();
    held->environments.assign(problem.shape.environments + 1, *shared);
    held->memory = HeapMemory(PpoStudent<Env>::memory_bytes(problem.shape));
    check(
        held->student.init(problem.learner, problem.shape, held->environments, seed, held->memory));
    return std::shared_ptr<Student>(held, &held->student);
  };
}

struct TeacherChoice {
  std::string name;
  std::vector<NamedValue> settings{};
  const Model* model = nullptr;
  int capacity = 0;  // 0 takes the teacher's default.
  int open_lessons = kDefaultOpenLessons;
};

class HeapTeacher {
 public:
  HeapTeacher(const TeacherChoice& choice, const TaskSpace& space,
              const std::optional<Task>& target, std::uint64_t seed, Teacher* explorer = nullptr);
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
      std::uint64_t seed, Recorder* recorder = nullptr, const Validation& validation = {},
      Teacher* explorer = nullptr);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  Lifetime& lifetime() { return lifetime_; }
  Teacher& teacher() { return *teacher_; }
  Student& student() { return *student_; }
  // Runs whatever is left.
  LifetimeResult finish();

 private:
  Problem problem_;
  HeapTeacher teacher_;
  std::shared_ptr<Student> student_;
  Lifetime lifetime_;
};

}  // namespace rung::host
