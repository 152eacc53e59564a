#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace slimelab::host {
namespace {

std::atomic<bool> interrupt_pending = false;
bool status_shown = false;

/// Shows a line that the next one replaces, if standard error is a terminal. Empty text clears it.
void show_status(std::string_view text) {
  if (text.empty() && !status_shown) return;
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  const size_t columns = terminal.ws_col > 0 ? terminal.ws_col : 80;
  std::cerr << '\r' + printable(text.substr(0, columns - 1)) + "\x1b[K";
  status_shown = !text.empty();
}

bool catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_pending = true; };
  action.sa_flags = SA_RESTART;
  return sigaction(SIGINT, &action, nullptr) == 0 && sigaction(SIGTERM, &action, nullptr) == 0;
}

/// Each signal is one request, so that partial results can be printed until the next. Signals are
/// caught from the first call on: until somebody asks, they must be free to end the program.
bool take_interrupt() {
  [[maybe_unused]] static const bool is_caught = catch_interrupts();
  return interrupt_pending.exchange(false);
}

}  // namespace

void print_note(const std::string& line) {
  show_status("");
  std::cerr << printable(line) + '\n';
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
  return {.progress = show, .note = print_note};
}

Context interruptible_context() {
  Context context = terminal_context();
  context.stop_requested = take_interrupt;
  return context;
}

PrintStyle output_style() {
  const bool terminal = isatty(STDOUT_FILENO) != 0;
  const char* no_colour = std::getenv("NO_COLOR");
  return {terminal, terminal && (no_colour == nullptr || *no_colour == '\0')};
}

}  // namespace slimelab::host
