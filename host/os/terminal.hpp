// Signals and the terminal, for programs. The library uses none of this.
#pragma once

#include <cstddef>
#include <optional>

namespace slimelab::host {

/// A closed pipe then ends the program quietly, and a limit on file size is an error like a full
/// disk.
void set_usual_signals();

/// Whether Ctrl-C or SIGTERM has come since the last call. They are caught from the first call on:
/// until somebody asks, they must be free to end the program.
bool take_interrupt();

void ignore_interrupts(bool and_termination);

bool is_output_a_terminal();

/// Of standard error, if that is a terminal.
std::optional<size_t> terminal_columns();

}  // namespace slimelab::host
