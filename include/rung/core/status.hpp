// How a call says that it failed. A status reads as one sentence, subject() then problem():
// "learning_rate" "is out of range".
#pragma once

#include <cstdint>

namespace rung {

enum class Code : std::uint8_t {
  ok,
  not_initialised,
  out_of_range,
  not_finite,
  missing,
  unknown,
  wrong_size,
  too_small,
  unsupported,
  wrong_order,
  stale,
  repeated,
  wrong_format,
  wrong_version,
  wrong_shape,
  truncated,
  corrupt,
  io_failed,
  changed,
  needs_migration,
};

class [[nodiscard]] Status {
 public:
  constexpr Status() = default;
  // `subject` must outlive the status: the library passes string literals.
  constexpr Status(Code code, const char* subject) : code_(code), subject_(subject) {}

  constexpr bool ok() const { return code_ == Code::ok; }
  constexpr Code code() const { return code_; }
  constexpr const char* subject() const { return subject_; }
  const char* problem() const;

 private:
  Code code_ = Code::ok;
  const char* subject_ = "the call";
};

// Success if `condition` holds, and otherwise the given failure.
constexpr Status require(bool condition, Code code, const char* subject) {
  return condition ? Status() : Status(code, subject);
}

}  // namespace rung

// Returns from the calling function if `call` fails.
#define RUNG_TRY(call)                        \
  do {                                        \
    const ::rung::Status rung_tried = (call); \
    if (!rung_tried.ok()) return rung_tried;  \
  } while (false)
