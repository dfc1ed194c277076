// Gives a rule its memory, which makes it a teacher: from the caller at run time, or inside the
// object.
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
    Arena arena;
    static_cast<void>(arena.block(Core::base_bytes(Core::kTraits, size) - Arena().bytes()));
    static_cast<void>(typename Core::Buffers(arena, size));
    return arena.bytes();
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
  [[gnu::noinline]] Status check_all(const Config& config, const TaskSpace& space,
                                     const TeacherSize& size, Memory memory) const {
    RUNG_TRY(Core::check_base(Core::kTraits, config, space, size));
    RUNG_TRY(check_settings(config));
    RUNG_TRY(this->check(config, space, size));
    return require(memory.data != nullptr && memory.bytes >= memory_bytes(size), Code::too_small,
                   "the teacher's memory");
  }

  [[gnu::noinline]] void set_up(const Config& config, const TaskSpace& space,
                                const TeacherSize& size, Memory memory) {
    Arena arena(memory);
    this->start_base(Core::kTraits, config, space, size, arena);
    this->start(config, typename Core::Buffers(arena, size));
  }
};

// A teacher that holds its memory, so that sizeof tells its RAM.
template <class Core, class Tasks, int Capacity = Core::kTraits.default_capacity,
          int OpenLessons = kDefaultOpenLessons>
class Owning final : public Borrowing<Core> {
  static_assert(Core::kTraits.spaces.has(Tasks::kShape.kind),
                "this teacher does not work in this kind of task space");

 public:
  Status init(const typename Borrowing<Core>::Config& config, const Tasks& tasks = {}) {
    const TaskSpace described = tasks.space();
    RUNG_TRY(require(described.tasks <= Tasks::kShape.tasks, Code::too_small,
                     "the teacher's room for instances"));
    return Borrowing<Core>::init(config, described, {described, Capacity, OpenLessons},
                                 {memory_, sizeof memory_});
  }

 private:
  // Fewer instances than the most can take more memory, since some rules treat each of a few tasks
  // by itself and many in groups.
  static constexpr std::size_t most_bytes() {
    constexpr int kFewTasks = 64;
    TeacherSize size{Tasks::kShape, Capacity, OpenLessons};
    std::size_t most = Borrowing<Core>::memory_bytes(size);
    if (size.kind != SpaceKind::instances) return most;
    for (size.tasks = std::min(size.tasks, kFewTasks); size.tasks > 0; --size.tasks)
      most = std::max(most, Borrowing<Core>::memory_bytes(size));
    return most;
  }

  std::byte memory_[most_bytes()];
};

}  // namespace rung
