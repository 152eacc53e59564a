// Standard error, where notes and progress go, and Ctrl-C.
#pragma once

#include <string_view>

namespace slimelab::host {

/// Prints a line to standard error, over the status line if one is shown.
void note(std::string_view text);

/// Shows a line that the next one replaces, if standard error is a terminal. Empty text clears it.
void show_status(std::string_view text);

bool output_is_terminal();

/// Whether standard output is a terminal and NO_COLOR is not set.
bool output_has_colour();

/// Makes SIGINT and SIGTERM set a flag.
void catch_interrupts();

/// Throws Interrupted if that flag is set, and clears it.
void check_interrupt();

}  // namespace slimelab::host
