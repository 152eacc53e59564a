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

inline void note(const Context& context, const Message& message) {
  if (context.message) return context.message(message);
  if (context.note) context.note(message.labelled(context.spelling));
}

inline void note(const Context& context, const Notes& notes) {
  for (const Message& message : notes) note(context, message);
}

/// Text that is printed or stored, with its keys as the context's user writes them.
inline std::string spelt(const std::string& text, const Context& context = {}) {
  return Phrase(text).text(context.spelling);
}

}  // namespace slimelab::host
