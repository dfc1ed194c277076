#include "rung/lab/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "rung/host/error.hpp"

namespace rung::lab {
namespace {

std::atomic<bool> interrupt_seen{false};

void on_interrupt(int /*number*/) { interrupt_seen = true; }

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), visible_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double fraction) {
  if (!visible_) return;
  const Clock::time_point now = Clock::now();
  if (first_fraction_ < 0.0) {
    first_fraction_ = fraction;
    started_ = now;
  }
  if (now - shown_ < std::chrono::milliseconds(100) || fraction <= first_fraction_) return;
  shown_ = now;
  fraction = std::min(fraction, 1.0);
  const double seconds = std::chrono::duration<double>(now - started_).count();
  const auto left = static_cast<long>(seconds * (1.0 - fraction) / (fraction - first_fraction_));
  const std::string filled(static_cast<std::size_t>(30.0 * fraction), '#');
  std::fprintf(stderr, "\r\033[K%s [%-30s] %3.0f%%  %ld:%02ld left", label_.c_str(), filled.c_str(),
               100.0 * fraction, left / 60, left % 60);
}

void catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
}

bool interrupted() { return interrupt_seen; }

void print(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    throw host::Error("cannot write to standard output");
}

void remark(const std::string& sentence) { std::fprintf(stderr, "rung: %s\n", sentence.c_str()); }

}  // namespace rung::lab
