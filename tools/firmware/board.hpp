// What an image needs from its board. Output, files and the exit code go through semihosting.
#pragma once

#include <cstdint>

#include "rung/core/storage.hpp"

// The image's own start. It exits with 0 only if this succeeds.
rung::Status run_image();

namespace board {

void print(const char* text);
// A line "name value", which tools/firmware/check compares with budgets.txt.
void report(const char* name, std::uint32_t value);

// Counts instructions with SysTick, which QEMU advances by them under -icount. On hardware the
// same ticks would be cycles. A span must be under 2^24 ticks. The handler of interrupt_every() is
// not counted.
class Stopwatch {
 public:
  Stopwatch();
  std::uint32_t instructions() const;

 private:
  std::uint32_t started_;
};

// The most that the stack has ever held.
std::uint32_t stack_bytes();

// Calls `handler` from the SysTick interrupt, about every `instructions`. Null stops it.
void interrupt_every(std::uint32_t instructions, void (*handler)());

// A file of the machine that runs the emulator. Its size is 0 if it cannot be opened.
enum class Access : std::uint8_t { read, create, update };
rung::Storage open_file(const char* name, Access access);
void close_file(const rung::Storage& file);

}  // namespace board
