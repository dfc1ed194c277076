// What a load could not bring back, and why.
//
//   for (const rung::FreshPart& part : report.parts())
//     print("%s starts afresh: %s %s", part.name, part.reason.subject(), part.reason.problem());
#pragma once

#include <algorithm>
#include <array>

#include "rung/core/span.hpp"
#include "rung/core/status.hpp"

namespace rung {

struct FreshPart {
  const char* name = "";  // Of its section.
  Status reason;
  bool partly = false;  // Only a table's length changed, and the rows in common were kept.
};

class LoadReport {
 public:
  static constexpr int kMostParts = 8;

  // Whether everything came back.
  bool whole() const { return count_ == 0; }
  // How many parts did not. parts() holds the first kMostParts of them.
  int count() const { return count_; }
  Span<const FreshPart> parts() const { return {parts_.data(), std::min(count_, kMostParts)}; }

  void clear() { count_ = 0; }
  void add(const FreshPart& part) {
    if (count_ < kMostParts) parts_[count_] = part;
    ++count_;
  }

 private:
  std::array<FreshPart, kMostParts> parts_{};
  int count_ = 0;
};

}  // namespace rung
