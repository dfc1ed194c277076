// Arm semihosting: requests to the debugger or emulator.
#pragma once

#include <cstdint>

namespace board {

enum class Request : std::uintptr_t {
  open = 0x01,
  close = 0x02,
  write_text = 0x04,
  write = 0x05,
  read = 0x06,
  seek = 0x0A,
  length = 0x0C,
  exit = 0x20,
};

inline std::intptr_t ask_host(Request request, const void* argument) {
  register auto result asm("r0") = static_cast<std::intptr_t>(request);
  register const void* block asm("r1") = argument;
  asm volatile("bkpt 0xAB" : "+r"(result) : "r"(block) : "memory");
  return result;
}

[[noreturn]] void leave(int code);

}  // namespace board
