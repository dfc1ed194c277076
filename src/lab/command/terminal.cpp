#include "rung/lab/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <utility>

namespace rung::lab {
namespace {

std::atomic<bool> interrupt_seen{false};

struct Terminal {
  std::string program = "rung";
  bool bar_shown = false;
  std::FILE* results = stdout;
};

Terminal& terminal() {
  static Terminal state;
  return state;
}

void on_interrupt(int /*number*/) { interrupt_seen = true; }

void remove_bar() {
  if (std::exchange(terminal().bar_shown, false)) std::fputs("\r\033[K", stderr);
}

class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}

  bool operator()(double share) {
    if (visible_) show(std::min(share, 1.0));
    return !interrupt_seen;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(double share) {
    const Clock::time_point now = Clock::now();
    if (first_share_ < 0.0) {
      first_share_ = share;
      started_ = now;
    }
    if (now - shown_ < std::chrono::milliseconds(100) || share <= first_share_) return;
    shown_ = now;
    const double seconds = std::chrono::duration<double>(now - started_).count();
    const auto left = static_cast<long>(seconds * (1.0 - share) / (share - first_share_));
    const std::string filled(static_cast<std::size_t>(30.0 * share), '#');
    std::fprintf(stderr, "\r\033[K%s [%-30s] %3.0f%%  %ld:%02ld left", label_.c_str(),
                 filled.c_str(), 100.0 * share, left / 60, left % 60);
    terminal().bar_shown = true;
  }

  std::string label_;
  bool visible_ = isatty(STDERR_FILENO) != 0;
  double first_share_ = -1.0;  // Above 0 in a resumed run.
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = Clock::now();
};

}  // namespace

void start_terminal(const std::string& program) {
  terminal() = {program};
  interrupt_seen = false;
}

Progress progress_bar(const std::string& label) { return ProgressBar(label); }

void catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
}

void print(const std::string& text) {
  remove_bar();
  if (std::fputs(text.c_str(), terminal().results) < 0 || std::fflush(terminal().results) != 0)
    throw host::Error("cannot write to standard output");
}

void print_to_standard_error() { terminal().results = stderr; }

bool prints_to_terminal() { return isatty(fileno(terminal().results)) != 0; }

void remark(const std::string& sentence) {
  remove_bar();
  std::fprintf(stderr, "%s: %s\n", terminal().program.c_str(), sentence.c_str());
}

}  // namespace rung::lab
