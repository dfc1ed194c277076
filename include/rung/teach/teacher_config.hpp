// What describes a teacher before it starts: its config, its traits and its size.
#pragma once

#include <cstdint>
#include <optional>

#include "rung/teach/aim.hpp"
#include "rung/teach/success.hpp"

namespace rung {

// Stands for no seed. Each teacher object without one gets a stream of its own, by the order in
// which the program first starts them, so two never draw alike and the program still repeats.
inline constexpr std::uint64_t kNoSeed = ~std::uint64_t{0};

// What every teacher's config starts with.
struct TeacherConfig {
  std::uint64_t seed = kNoSeed;
  // The aim: a target, or a region, or with neither the whole space.
  std::optional<Task> target;
  Region region{};
  SuccessConfig success{};

  template <class Visit>
  void settings(Visit&& /*visit*/) {}
};

// The kinds of task space that a teacher can work in.
struct Spaces {
  bool discrete = false;
  bool box = false;
  bool instances = false;

  constexpr bool has(SpaceKind kind) const {
    return kind == SpaceKind::discrete ? discrete : kind == SpaceKind::box ? box : instances;
  }
};
inline constexpr Spaces kAnySpace{true, true, true};
inline constexpr Spaces kFiniteSpaces{true, false, true};
inline constexpr Spaces kBoxSpace{false, true, false};

// A rule that does its own drawing has no tree of weights, which saves 8 bytes a task.
enum class Drawing : std::uint8_t { by_weights, own };

struct TeacherTraits {
  const char* name;
  Spaces spaces;
  Needs needs{};
  int default_capacity = 0;  // 0 if the teacher has no capacity.
  Drawing drawing = Drawing::by_weights;
  int version = 1;  // Of what own_fields() lists.
};

inline constexpr int kDefaultOpenLessons = 1024;

// All that a teacher's memory depends on.
struct TeacherSize : SpaceShape {
  int capacity = 0;  // Of its history, buffer or model: each teacher says which.
  // A second result for one of this many latest lessons is always refused, at a bit each. It does
  // not limit how many may be out. Rounded up to a power of two, from 32.
  int open_lessons = kDefaultOpenLessons;

  constexpr int open_words() const {
    int words = 1;
    while (32 * words < open_lessons) words *= 2;
    return words;
  }

  Status check() const;
};

}  // namespace rung
