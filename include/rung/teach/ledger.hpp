// Numbers the lessons, and accepts each one's result once, however late it comes.
//
// A bit for each of the latest lessons says whether it is still open. Older ones are only counted:
// a result for one of those is accepted while any lesson that old is open. So memory is fixed and
// no genuine result is refused. Only a repeat of a very old result can pass unnoticed.
#pragma once

#include <cstdint>

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/core/status.hpp"

namespace rung {

class Ledger {
 public:
  // The lower bits of a serial, which hold the lesson's number. A teacher may use the others.
  static constexpr unsigned kNumberBits = 41;

  constexpr Ledger() = default;
  constexpr Ledger(Arena& arena, int words) : recent_(arena.take<std::uint32_t>(words)) {}

  std::uint64_t issued() const { return issued_; }
  // About how many lessons run at once: exactly 1 with one environment. It comes from how late
  // results are, so lessons that never come back do not raise it.
  float concurrency() const { return concurrency_; }
  // The lesson's place in the order of issue, from 1. It is 0 for a serial that was never issued.
  std::uint64_t number_of(std::uint64_t serial) const;

  // Returns the new lesson's number.
  std::uint64_t open();
  Status check_open(std::uint64_t number) const;
  void close(std::uint64_t number);
  // Takes back close(), except for its effect on concurrency().
  void reopen(std::uint64_t number);
  // Updates concurrency(), before the lesson is closed.
  void note_lateness(std::uint64_t number);

  void fields(Archive& archive);
  void fields_of_format_1(Archive& archive);

 private:
  void assume_all_open();
  bool is_recent(std::uint64_t number) const { return issued_ - number < window(); }
  std::uint32_t window() const { return 32U * static_cast<std::uint32_t>(recent_.size()); }
  bool is_marked(std::uint64_t number) const;
  void set_open(std::uint64_t number, bool open);

  std::uint64_t issued_ = 0;
  Span<std::uint32_t> recent_;
  // These two stop at their largest value, and then stay there.
  std::uint32_t open_ = 0;
  std::uint32_t overdue_ = 0;  // Open lessons that are too old to have a bit.
  float concurrency_ = 1.0F;
};

}  // namespace rung
