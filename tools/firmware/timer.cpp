// SysTick, as a counter of instructions or as an interrupt.
#include "board.hpp"

namespace board {
namespace {

struct SysTick {
  std::uint32_t control;
  std::uint32_t reload;
  std::uint32_t value;
};

constexpr std::uint32_t kMask = 0xFFFFFF;
constexpr std::uint32_t kCount = 0b101;  // Enabled, on the processor's clock.
constexpr std::uint32_t kInterrupt = 0b010;
constexpr std::uint32_t kCalibrationInstructions = 2000000;

volatile SysTick& timer() { return *reinterpret_cast<volatile SysTick*>(0xE000E010); }

std::uint32_t calibration_ticks = 0;
void (*volatile tick_handler)() = nullptr;
// Of the timer's periods that an interrupt has ended, without the time in their handlers.
volatile std::uint32_t earlier_ticks = 0;

void restart(std::uint32_t ticks, std::uint32_t mode) {
  timer().control = 0;
  timer().reload = ticks;
  timer().value = 0;
  timer().control = mode;
}

// Each board's timer has its own rate, so a loop of known length measures it.
void calibrate() {
  if (calibration_ticks != 0) return;
  restart(kMask, kCount);
  const std::uint32_t before = timer().value;
  std::uint32_t turns = kCalibrationInstructions / 2;
  asm volatile(".syntax unified\n 1: subs %0, %0, #1\n bne 1b" : "+l"(turns) : : "cc");
  calibration_ticks = (before - timer().value) & kMask;
}

// Counts up, modulo 2^24.
std::uint32_t now() {
  while (true) {
    const std::uint32_t earlier = earlier_ticks;
    const std::uint32_t value = timer().value;
    if (earlier == earlier_ticks) return earlier - value;
  }
}

}  // namespace

void on_tick() {
  if (tick_handler != nullptr) tick_handler();
  earlier_ticks = earlier_ticks + timer().value;  // What the handler has left of this period.
}

Stopwatch::Stopwatch() : started_((calibrate(), now())) {}

std::uint32_t Stopwatch::instructions() const {
  const std::uint64_t ticks = (now() - started_) & kMask;
  return static_cast<std::uint32_t>(ticks * kCalibrationInstructions / calibration_ticks);
}

void interrupt_every(std::uint32_t instructions, void (*handler)()) {
  calibrate();
  tick_handler = handler;
  const auto ticks = static_cast<std::uint32_t>(std::uint64_t{instructions} * calibration_ticks /
                                                kCalibrationInstructions);
  if (handler == nullptr) return restart(kMask, kCount);
  restart(ticks, kCount | kInterrupt);
}

}  // namespace board
