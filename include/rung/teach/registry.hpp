// Teachers by name, for callers that choose one at run time: the command and the C API.
//
// A TeacherKind builds one teacher from a request. teacher_kind<MyRule>("what it does") makes one
// for any rule, and a list of kinds is a registry: teacher_kinds() is that of the built-in ones.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "rung/teach/model.hpp"
#include "rung/teach/storage.hpp"

namespace rung {

struct TeacherRequest : TeacherConfig {
  TaskSpace space;
  int capacity = 0;  // 0 takes the teacher's default.
  int open_lessons = kDefaultOpenLessons;
  Span<const NamedValue> settings;
  const Model* model = nullptr;  // For a teacher whose config has a `model`.
  Teacher* explorer = nullptr;   // For a teacher whose config has an `explorer`.
};

struct TeacherKind {
  const TeacherTraits* traits;
  const char* summary;
  // Gives the memory that create() needs, the teacher itself included.
  Status (*measure)(const TeacherRequest& request, std::size_t& bytes);
  // Builds the teacher inside `memory`. It needs no destruction.
  Status (*create)(const TeacherRequest& request, Memory memory, Teacher*& teacher);
  // Lists the settings with their defaults.
  void (*list_settings)(SettingList& list);
  bool takes_model = false;
};

namespace detail {

template <class Config, class = void>
inline constexpr bool kTakesModel = false;
template <class Config>
inline constexpr bool kTakesModel<Config, std::void_t<decltype(Config::model)>> = true;
template <class Config, class = void>
inline constexpr bool kTakesExplorer = false;
template <class Config>
inline constexpr bool kTakesExplorer<Config, std::void_t<decltype(Config::explorer)>> = true;

template <class Core>
struct TeacherFactory {
  using Built = Borrowing<Core>;
  using Config = typename Built::Config;
  static_assert(std::is_trivially_destructible_v<Built>,
                "a teacher is never destroyed, so it must take its memory from its Buffers");

  static TeacherSize size_of(const TeacherRequest& request) {
    TeacherSize size = Built::default_size(request.space);
    if (request.capacity != 0) size.capacity = request.capacity;
    if (request.capacity == 0 && request.model != nullptr && kTakesModel<Config>)
      size.capacity = request.model->shape.units();
    size.open_lessons = request.open_lessons;
    return size;
  }

  static Status measure(const TeacherRequest& request, std::size_t& bytes) {
    const TeacherSize size = size_of(request);
    RUNG_TRY(size.check());
    bytes = kAlignment + sizeof(Built) + Built::memory_bytes(size);
    return {};
  }

  static Status create(const TeacherRequest& request, Memory memory, Teacher*& teacher) {
    Config config;
    static_cast<TeacherConfig&>(config) = request;
    for (const NamedValue& named : request.settings) RUNG_TRY(set_setting(config, named));
    if constexpr (kTakesModel<Config>) config.model = request.model;
    if constexpr (kTakesExplorer<Config>) config.explorer = request.explorer;

    std::size_t bytes = 0;
    RUNG_TRY(measure(request, bytes));
    RUNG_TRY(require(memory.data != nullptr && memory.bytes >= bytes, Code::too_small,
                     "the teacher's memory"));
    Built& built = Arena(memory).take<Built>(1)[0];
    const TeacherSize size = size_of(request);
    RUNG_TRY(built.init(config, request.space, size, {&built + 1, Built::memory_bytes(size)}));
    teacher = &built;
    return {};
  }

  static void list_settings(SettingList& list) { list.add_all(Config()); }
};

}  // namespace detail

template <class Core>
constexpr TeacherKind teacher_kind(const char* summary) {
  using Factory = detail::TeacherFactory<Core>;
  return {&Core::kTraits,         summary,
          Factory::measure,       Factory::create,
          Factory::list_settings, detail::kTakesModel<typename Factory::Config>};
}

// The built-in teachers. Using this links all of them.
Span<const TeacherKind> teacher_kinds();
// Null if no teacher in the list has that name.
const TeacherKind* find_teacher(std::string_view name,
                                Span<const TeacherKind> kinds = teacher_kinds());

}  // namespace rung
