// Built with -ffast-math, after the macros of Arduino.h.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((long)((x) + 0.5))
#define constrain(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))
#define sq(x) ((x) * (x))
#define bit(b) (1UL << (b))
#define word(...) makeWord(__VA_ARGS__)
#define F(text) (text)
#define B0 0
#define B1 1
#define HIGH 1
#define LOW 0
#define PI 3.14159

#include "rung/rung.hpp"

#if __has_include(<Eigen/Core>)
#include "rung/core/eigen.hpp"
#endif

int main(int argc, char** /*argv*/) {
  static rung::Learnability<rung::Discrete<2>> teacher;
  const std::uint32_t bits = 0x7FC00000 + argc;
  float not_a_number = 0.0F;
  std::memcpy(&not_a_number, &bits, sizeof bits);
  rung::LearnabilityConfig config;
  config.rate = not_a_number;
  const bool works = !teacher.init(config).ok() && teacher.init({}).ok() &&
                     !teacher.record(teacher.next(), {not_a_number}).ok();
  return works && min(B1, 2) == 1 ? 0 : 1;  // The macros are back.
}
