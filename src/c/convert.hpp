// Between the C API's structs and the library's types.
#pragma once

#include <cstring>
#include <optional>

#include "rung/core/settings.hpp"
#include "rung/rung.h"
#include "rung/store/checkpoint.hpp"
#include "rung/teach/model.hpp"

namespace rung::c {

inline rung_status from_status(const Status& status) {
  static_assert(RUNG_NEEDS_MIGRATION == static_cast<int>(Code::needs_migration));
  return {static_cast<std::int32_t>(status.code()), status.subject(), status.problem()};
}

// Runs `call` unless one of the pointers is null.
template <class Call, class... Pointers>
rung_status guarded(Call call, Pointers... pointers) {
  return from_status(((pointers != nullptr) && ...) ? call()
                                                    : Status(Code::missing, "a pointer argument"));
}

// No struct has grown yet, so each has one size.
template <class Struct>
Status check_size(const Struct& given) {
  if (given.size == 0 || given.size == sizeof(Struct)) return {};
  return given.size > sizeof(Struct) ? Status(Code::wrong_version, "a struct, by its size,")
                                     : Status(Code::out_of_range, "a struct's size");
}

inline std::int32_t from_needs(const Needs& needs) {
  return (needs.target ? RUNG_NEEDS_TARGET : 0) | (needs.losses ? RUNG_NEEDS_LOSSES : 0) |
         (needs.scores ? RUNG_NEEDS_SCORES : 0) | (needs.critic ? RUNG_NEEDS_CRITIC : 0);
}

// For the structs that have the same members in the same order on both sides.
template <class To, class From>
To same_bytes(const From& from) {
  static_assert(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To>);
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

inline std::optional<Task> to_task(const rung_task* task) {
  return task != nullptr ? std::optional(same_bytes<Task>(*task)) : std::nullopt;
}

Status to_space(const rung_space& from, TaskSpace& to);
Status to_model(const rung_model& from, Model& to);
rung_model from_model(const Model& model);

// Calls `use` with each setting.
template <class Use>
Status each_setting(const rung_setting* settings, std::int32_t count, Use use) {
  RUNG_TRY(require(count == 0 || (count > 0 && settings != nullptr), Code::missing,
                   "the list of settings"));
  for (const rung_setting& setting : Span(settings, count)) {
    RUNG_TRY(require(setting.name != nullptr && setting.values != nullptr && setting.count >= 0,
                     Code::missing, "a setting's name or values"));
    RUNG_TRY(use(NamedValue{setting.name, Numbers(Span(setting.values, setting.count))}));
  }
  return {};
}

// It must outlive the result.
Storage to_storage(const rung_storage& storage);

}  // namespace rung::c
