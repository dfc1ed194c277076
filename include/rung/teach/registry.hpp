// Teachers by name, for callers that choose one at run time: the command and the C API.
// Using it links every teacher.
#pragma once

#include <cstddef>
#include <string_view>

#include "rung/teach/teacher.hpp"

namespace rung {

struct Model;

struct TeacherRequest : TeacherConfig {
  TaskSpace space;
  int capacity = 0;  // 0 takes the teacher's default.
  int open_lessons = kDefaultOpenLessons;
  Span<const NamedValue> settings;
  const Model* model = nullptr;  // For teachers that are meta-trained.
  Teacher* explorer = nullptr;   // For mmacl-paper.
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
};

Span<const TeacherKind> teacher_kinds();
// Null if no teacher has that name.
const TeacherKind* find_teacher(std::string_view name);

}  // namespace rung
