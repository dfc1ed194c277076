// What a long command shows on, and hears from, its terminal.
#pragma once

#include <chrono>
#include <string>

namespace rung::lab {

// A bar with the time left, on standard error if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction);

 private:
  using Clock = std::chrono::steady_clock;
  std::string label_;
  bool visible_;
  double first_fraction_ = -1.0;  // Above 0 in a resumed run.
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = Clock::now();
};

// From now on, Ctrl-C or a request to terminate only sets interrupted().
void catch_interrupts();
bool interrupted();

void print(const std::string& text);
// On standard error.
void remark(const std::string& sentence);

}  // namespace rung::lab
