// Divides one block of memory among a type's buffers.
//
// A type lists its buffers once, in a constexpr constructor that takes an Arena. An arena without
// memory only counts, which gives the size at compile time; one with memory hands it out, zeroed.
//
//   struct Buffers {
//     Span<float> rates;
//     constexpr Buffers(Arena& arena, int tasks) : rates(arena.take<float>(tasks)) {}
//   };
//   std::byte memory[bytes_for<Buffers>(4)];
#pragma once

#include <cstddef>
#include <cstdint>

#include "rung/core/span.hpp"

namespace rung::detail {
struct Place {
  void* address;
};
}  // namespace rung::detail

// Placement new that is inlined even at -O0, so that no image holds an operator new of any kind.
[[gnu::always_inline]] inline void* operator new(std::size_t /*bytes*/, rung::detail::Place place) {
  return place.address;
}

namespace rung {

// A cache line on 64-bit processors, where vectors are wide and memory is cheap.
inline constexpr std::size_t kAlignment = sizeof(void*) == 8 ? 64 : 8;

// Memory that the caller owns. It may have any alignment.
struct Memory {
  void* data = nullptr;
  std::size_t bytes = 0;
};

class Arena {
 public:
  constexpr Arena() = default;
  explicit Arena(Memory memory)
      : base_(static_cast<std::byte*>(memory.data) +
              (0 - reinterpret_cast<std::uintptr_t>(memory.data)) % kAlignment) {}

  template <class T>
  constexpr Span<T> take(int count) {
    const Memory memory = block(static_cast<std::size_t>(count) * sizeof(T));
    return memory.data == nullptr ? Span<T>() : construct<T>(memory.data, count);
  }

  // Raw memory, not zeroed, for a part that divides it itself.
  constexpr Memory block(std::size_t size) {
    const std::size_t offset = used_;
    used_ += (size + kAlignment - 1) & ~(kAlignment - 1);
    return {base_ == nullptr ? nullptr : base_ + offset, size};
  }

  // What has been taken, with room to align the block.
  constexpr std::size_t bytes() const { return used_ + kAlignment - 1; }

 private:
  template <class T>
  static Span<T> construct(void* place, int count) {
    T* values = static_cast<T*>(place);
    for (int i = 0; i < count; ++i) new (detail::Place{values + i}) T();
    return {values, count};
  }

  std::byte* base_ = nullptr;
  std::size_t used_ = 0;
};

template <class Buffers, class... Sizes>
constexpr std::size_t bytes_for(const Sizes&... sizes) {
  Arena arena;
  static_cast<void>(Buffers(arena, sizes...));
  return arena.bytes();
}

}  // namespace rung
