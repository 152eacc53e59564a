// Standard error, where notes and progress go, and Ctrl-C.
#pragma once

#include <string>

#include "slimelab/lab.hpp"

namespace slimelab::host {

/// Prints a line to standard error, over the progress bar if one is shown.
void print_note(const Message& message);

/// "[#####---------------]  25.0%  200 M/s  20.0 s left  sieve on cpu"
std::string progress_line(const Progress& progress);

/// Notes go to standard error, and so does progress if that is a terminal. Signals end the program.
Context terminal_context();

/// The same, but once work has begun, SIGINT and SIGTERM ask for it to stop in good order.
Context interruptible_context();

/// Whether standard output is a terminal, and whether NO_COLOR leaves it its colour.
PrintStyle output_style();

}  // namespace slimelab::host
