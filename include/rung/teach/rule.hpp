// What a teacher's own code derives from. A rule declares kTraits and overrides virtual hooks:
// the two here and those in teacher.hpp. Mark each `override`, and a misspelt one does not compile.
//
//   class Stubborn : public Rule<> {
//    public:
//     static constexpr TeacherTraits kTraits{"stubborn", kFiniteSpaces};
//
//    protected:
//     void on_record(const Lesson& lesson, const Result& result) override {
//       weights().set(lesson.task.index, 1.1F - result.success);
//     }
//   };
//   Owning<Stubborn, Discrete<4>> teacher;
#pragma once

#include "rung/teach/storage.hpp"

namespace rung {

struct NoBuffers {
  constexpr NoBuffers(Arena& /*arena*/, const TeacherSize& /*size*/) {}
};

// `ConfigType` derives from TeacherConfig, and lists its settings in settings().
// `BuffersType` takes its memory in a constexpr constructor from (Arena&, const TeacherSize&).
// `Base` is Teacher, or a class derived from it that several rules share.
template <class ConfigType = TeacherConfig, class BuffersType = NoBuffers, class Base = Teacher>
class Rule : public Base {
 public:
  using Config = ConfigType;

 protected:
  using Buffers = BuffersType;

  ~Rule() = default;

  // Refuses a config that the settings' ranges alone cannot judge. It runs before start(), so it
  // may use only its arguments.
  virtual Status check(const Config& /*config*/, const TaskSpace& /*space*/,
                       const TeacherSize& /*size*/) const {
    return {};
  }
  // Sets every member, since a teacher may be started again. The buffers hold zeros.
  virtual void start(const Config& /*config*/, const Buffers& /*buffers*/) {}
};

}  // namespace rung
