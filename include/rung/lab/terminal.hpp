// What a command shows on, and hears from, its terminal.
#pragma once

#include <string>

#include "rung/lab/training.hpp"

namespace rung::lab {

// `program` starts each remark.
void start_terminal(const std::string& program);

// Draws a bar with the time left, on standard error if that is a terminal. The next print() or
// remark() removes it. It stops the run after an interrupt that was caught.
Progress progress_bar(const std::string& label);
// From now on, Ctrl-C or a request to terminate only stops a run through its progress bar.
void catch_interrupts();

// Results go to standard output.
void print(const std::string& text);
// From now on they go to standard error, because a file is being written to standard output.
void print_to_standard_error();
// Whether a person is watching the results.
bool prints_to_terminal();
// On standard error.
void remark(const std::string& sentence);

}  // namespace rung::lab
