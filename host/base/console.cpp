#include "base/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "base/text.hpp"

namespace slimelab::host {
namespace {

std::atomic<bool> interrupt_pending = false;
bool status_shown = false;

}  // namespace

void note(std::string_view text) {
  show_status("");
  std::cerr << printable(text) + '\n';
}

void show_status(std::string_view text) {
  if (text.empty() && !status_shown) return;
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  const size_t columns = terminal.ws_col > 0 ? terminal.ws_col : 80;
  std::cerr << '\r' + printable(text.substr(0, columns - 1)) + "\x1b[K";
  status_shown = !text.empty();
}

bool output_is_terminal() {
  return isatty(STDOUT_FILENO) != 0;
}

bool output_has_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return output_is_terminal() && (no_colour == nullptr || *no_colour == '\0');
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_pending = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void check_interrupt() {
  if (interrupt_pending.exchange(false)) throw Interrupted();
}

}  // namespace slimelab::host
