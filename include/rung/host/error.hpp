// Host code has the heap and exceptions. It throws Error, whose message is one sentence.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "rung/core/arena.hpp"
#include "rung/core/status.hpp"

namespace rung::host {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline std::string describe(Status status) {
  return std::string(status.subject()) + " " + status.problem();
}

// Throws a failure, after `context` if there is one.
inline void check(Status status, const std::string& context = "") {
  if (!status.ok())
    throw Error(context.empty() ? describe(status) : context + ": " + describe(status));
}

// Memory for a library object. It is not cleared: the object does that.
class HeapMemory {
 public:
  explicit HeapMemory(std::size_t bytes = 0) : data_(new std::byte[bytes]), bytes_(bytes) {}
  operator Memory() const { return {data_.get(), bytes_}; }

 private:
  std::unique_ptr<std::byte[]> data_;
  std::size_t bytes_;
};

}  // namespace rung::host
