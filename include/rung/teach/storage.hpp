// Gives a teacher's core its memory: from the caller at run time, or inside the object.
//
// Beside its rule, a core declares kTraits and whichever of these it needs:
//
//   Config     derived from TeacherConfig, with settings()
//   Buffers    with a constexpr constructor from (Arena&, const TeacherSize&)
//   check      static; refuses a config that ranges alone cannot judge
//   start      takes (config, buffers), sets every field, and cannot fail
//   on_start   follows it, for work that needs much stack
#pragma once

#include <cstddef>

#include "rung/teach/teacher.hpp"

namespace rung {

// A teacher over memory that the caller owns, for sizes known only at run time.
template <class Core>
class Borrowing : public Core {
 public:
  using Config = typename Core::Config;

  static constexpr std::size_t memory_bytes(const TeacherSize& size) {
    return bytes_for<AllBuffers>(size);
  }

  static constexpr TeacherSize default_size(const SpaceShape& shape) {
    return {shape, Core::kTraits.default_capacity};
  }

  // `size` has the shape of `space`.
  Status init(const Config& config, const TaskSpace& space, const TeacherSize& size,
              Memory memory) {
    RUNG_TRY(check_all(config, space, size, memory));
    set_up(config, space, size, memory);
    this->on_start();
    return {};
  }

 private:
  // These two are not inlined, so that their buffers are off the stack before on_start().
  [[gnu::noinline]] static Status check_all(const Config& config, const TaskSpace& space,
                                            const TeacherSize& size, Memory memory) {
    RUNG_TRY(Core::check_base(Core::kTraits, config, space, size));
    RUNG_TRY(check_settings(config));
    RUNG_TRY(Core::check(config, space, size));
    return require(memory.data != nullptr && memory.bytes >= memory_bytes(size), Code::too_small,
                   "the teacher's memory");
  }

  [[gnu::noinline]] void set_up(const Config& config, const TaskSpace& space,
                                const TeacherSize& size, Memory memory) {
    Arena arena(memory);
    const AllBuffers buffers(arena, size);
    this->start_base(Core::kTraits, config, space, buffers.base);
    this->start(config, buffers.own);
  }

  struct AllBuffers {
    typename Core::BaseBuffers base;
    typename Core::Buffers own;
    constexpr AllBuffers(Arena& arena, const TeacherSize& size)
        : base(arena, size), own(arena, size) {}
  };
};

// A teacher that holds its memory, so that sizeof tells its RAM.
template <class Core, class Space, int Capacity = Core::kTraits.default_capacity,
          int OpenLessons = kDefaultOpenLessons>
class Owning final : public Borrowing<Core> {
  static_assert(Core::kTraits.spaces.has(Space::kShape.kind),
                "this teacher does not work in this kind of task space");

 public:
  Status init(const typename Borrowing<Core>::Config& config, const Space& tasks = {}) {
    const TaskSpace described = tasks.space();
    return Borrowing<Core>::init(config, described, {described, Capacity, OpenLessons},
                                 {memory_, sizeof memory_});
  }

 private:
  std::byte memory_[Borrowing<Core>::memory_bytes({Space::kShape, Capacity, OpenLessons})];
};

}  // namespace rung
