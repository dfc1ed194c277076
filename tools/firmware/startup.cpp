// From reset to run_image(), on any Cortex-M.
#include <algorithm>
#include <array>

#include "board.hpp"
#include "semihosting.hpp"

using Handler = void (*)();

// From sections.ld.
extern "C" {
extern std::uint32_t data_source[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
extern Handler constructors_start[], constructors_end[];
}

namespace board {

void on_tick();

namespace {

constexpr std::uint32_t kPaint = 0xDEADBEEF;

[[noreturn]] void fail(const char* subject, const char* problem) {
  for (const char* text : {"FAILED: ", subject, " ", problem, "\n"}) print(text);
  leave(1);
}

void on_fault() { fail("the processor", "faulted"); }

[[gnu::noinline]] void paint_stack() {
  std::uint32_t* used = nullptr;
  asm volatile("mov %0, sp" : "=r"(used));
  // The margin is for registers that are pushed after the pointer was read.
  for (volatile std::uint32_t* word = bss_end; word < used - 8; ++word) *word = kPaint;
}

// Apart from reset(), so that no floating-point register is touched before the unit is on.
[[noreturn, gnu::noinline]] void start() {
  std::copy(data_source, data_source + (data_end - data_start), data_start);
  std::fill(bss_start, bss_end, 0);
  paint_stack();
  std::for_each(constructors_start, constructors_end, [](Handler construct) { construct(); });
  const rung::Status status = run_image();
  report("stack_bytes", stack_bytes());
  if (!status.ok()) fail(status.subject(), status.problem());
  print("passed\n");
  leave(0);
}

}  // namespace

std::uint32_t stack_bytes() {
  const std::uint32_t* deepest =
      std::find_if(bss_end, stack_top, [](std::uint32_t word) { return word != kPaint; });
  return 4 * static_cast<std::uint32_t>(stack_top - deepest);
}

}  // namespace board

extern "C" {

[[noreturn]] void reset() {
#ifdef __ARM_FP
  auto* const coprocessor_access = reinterpret_cast<volatile std::uint32_t*>(0xE000ED88);
  *coprocessor_access = *coprocessor_access | 0xFU << 20U;
  asm volatile("dsb\n isb" ::: "memory");
#endif
  board::start();
}

// A failed assertion, in Eigen or in rung. The C library's own would link stdio and a heap.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __assert_func(const char* file, int /*line*/, const char* /*function*/,
                   const char* condition) {
  board::fail(file, condition);
}
}

namespace {

struct Vectors {
  const std::uint32_t* stack;
  Handler reset;
  std::array<Handler, 5> faults;
  std::array<Handler, 8> unused;
  Handler tick;
};

using board::on_fault;
[[gnu::section(".vectors"), gnu::used]] constexpr Vectors kVectors{
    stack_top, reset, {on_fault, on_fault, on_fault, on_fault, on_fault}, {}, board::on_tick};

}  // namespace
