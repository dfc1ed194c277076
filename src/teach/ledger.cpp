#include "rung/teach/ledger.hpp"

#include <algorithm>

#include "rung/core/finite.hpp"

namespace rung {
namespace {

constexpr std::uint32_t kCountless = ~std::uint32_t{0};

void count(std::uint32_t& counter, bool up) {
  if (counter != kCountless && (up || counter > 0)) counter = up ? counter + 1 : counter - 1;
}

}  // namespace

std::uint64_t Ledger::number_of(std::uint64_t serial) const {
  const std::uint64_t age = (issued_ - serial) & ((std::uint64_t{1} << kNumberBits) - 1);
  return serial != 0 && age < issued_ ? issued_ - age : 0;
}

std::uint64_t Ledger::open() {
  ++issued_;
  // The new lesson takes the bit of the one that is a whole window older.
  if (is_marked(issued_)) count(overdue_, true);
  set_open(issued_, true);
  return issued_;
}

Status Ledger::check_open(std::uint64_t number) const {
  RUNG_TRY(require(number != 0, Code::unknown, "the lesson"));
  return require(is_recent(number) ? is_marked(number) : overdue_ > 0, Code::repeated,
                 "the lesson's result");
}

void Ledger::close(std::uint64_t number) { set_open(number, false); }

void Ledger::reopen(std::uint64_t number) { set_open(number, true); }

// By Little's law, the mean number of lessons issued during one is the number that run at once.
// No more than are open can be running, which keeps one straggler from counting as many.
void Ledger::note_lateness(std::uint64_t number) {
  const float most = std::max(static_cast<float>(open_), concurrency_);
  const float lateness = std::min(to_float(issued_ - number + 1), most);
  concurrency_ += (lateness - concurrency_) / concurrency_;
}

void Ledger::fields(Archive& archive) {
  archive.field(issued_);
  archive.field(open_);
  archive.field(overdue_);
  archive.expect(is_within(archive.field(concurrency_), 1.0F, 0x1p32F));
  if (!archive.section("open lessons", 1, [&] { archive.array(recent_); })) assume_all_open();
}

// The host code of 0.1 made the window wider for many environments, so its size is not known.
void Ledger::fields_of_format_1(Archive& archive) {
  constexpr int kWindowSizes = 20;
  archive.field(issued_);
  const int words = 1 << archive.guess(kWindowSizes);
  if (words == recent_.size()) {
    archive.array(recent_);
  } else {
    archive.skip_array(words, sizeof(std::uint32_t));
  }
  if (!archive.loading()) return;
  open_ = 0;
  concurrency_ = 1.0F;
  for (const std::uint32_t flags : recent_) open_ += __builtin_popcount(flags);
  overdue_ = issued_ > window() ? kCountless : 0;  // Format 1 did not count them.
  if (words != recent_.size()) assume_all_open();
}

// Where it is not known which lessons are open, none may be refused.
void Ledger::assume_all_open() {
  recent_.fill(~std::uint32_t{0});
  overdue_ = kCountless;
}

bool Ledger::is_marked(std::uint64_t number) const {
  const auto place = static_cast<int>(number & (window() - 1));
  return (recent_[place / 32] >> (place % 32) & 1U) != 0;
}

void Ledger::set_open(std::uint64_t number, bool open) {
  count(open_, open);
  if (!is_recent(number)) return count(overdue_, open);
  const auto place = static_cast<int>(number & (window() - 1));
  const std::uint32_t mask = 1U << (place % 32);
  std::uint32_t& flags = recent_[place / 32];
  flags = open ? flags | mask : flags & ~mask;
}

}  // namespace rung
