// Calls to the members of a Context, any of which may be empty.
#pragma once

#include "base/errors.hpp"
#include "slimelab/lab/context.hpp"

namespace slimelab::host {

inline void check_interrupt(const Context& context) {
  if (context.stop_requested && context.stop_requested()) throw Interrupted();
}

inline void show_progress(const Context& context, const Progress& progress) {
  if (context.progress) context.progress(progress);
}

inline void note(const Context& context, const std::string& line) {
  if (context.note) context.note(line);
}

}  // namespace slimelab::host
