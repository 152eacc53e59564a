#include "cli/terminal.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

#include "base/numbers.hpp"
#include "experiment/commands.hpp"
#include "os/terminal.hpp"

namespace slimelab::host {
namespace {

bool status_shown = false;

/// Shows a line that the next one replaces, if standard error is a terminal. Empty text clears it.
void show_status(std::string_view text) {
  if (text.empty() && !status_shown) return;
  const auto columns = terminal_columns();
  if (!columns) return;
  std::cerr << '\r' + printable(text.substr(0, *columns - 1)) + "\x1b[K";
  status_shown = !text.empty();
}

std::string spell_as_flag(const std::string& key, const std::string& value) {
  return flag_for(key) + (value.empty() || value == "true" ? "" : ' ' + value);
}

}  // namespace

void print_note(const Message& message) {
  show_status("");
  std::cerr << printable(message.labelled(spell_as_flag)) + '\n';
}

std::string progress_line(const Progress& progress) {
  constexpr size_t kWidth = 20;
  const std::string bar(static_cast<size_t>(progress.share * kWidth), '#');
  std::string text = fmt::format("[{:-<{}}] {:5.1f}%", bar, kWidth, 100 * progress.share);
  if (progress.anchors_per_second > 0) {
    text += fmt::format("  {}  {} left", rate_text(progress.anchors_per_second),
                        duration_text(std::max(progress.seconds_left, 1.0)));
  }
  return text + "  " + progress.title;
}

Context terminal_context() {
  const auto show = [](const Progress& now) { show_status(now.is_last ? "" : progress_line(now)); };
  return {.progress = show, .message = print_note, .spelling = spell_as_flag};
}

Context interruptible_context() {
  Context context = terminal_context();
  context.stop_requested = take_interrupt;
  return context;
}

PrintStyle output_style() {
  const bool terminal = is_output_a_terminal();
  const char* no_colour = std::getenv("NO_COLOR");
  return {terminal, terminal && (no_colour == nullptr || *no_colour == '\0')};
}

}  // namespace slimelab::host
