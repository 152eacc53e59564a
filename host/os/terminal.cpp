#include "os/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace slimelab::host {
namespace {

std::atomic<bool> interrupt_pending = false;

bool catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_pending = true; };
  action.sa_flags = SA_RESTART;
  return sigaction(SIGINT, &action, nullptr) == 0 && sigaction(SIGTERM, &action, nullptr) == 0;
}

}  // namespace

void set_usual_signals() {
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // so that a worker's end can be told
}

bool take_interrupt() {
  [[maybe_unused]] static const bool is_caught = catch_interrupts();
  return interrupt_pending.exchange(false);
}

void ignore_interrupts(bool and_termination) {
  std::signal(SIGINT, SIG_IGN);
  if (and_termination) std::signal(SIGTERM, SIG_IGN);
}

bool is_output_a_terminal() {
  return isatty(STDOUT_FILENO) != 0;
}

std::optional<size_t> terminal_columns() {
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return std::nullopt;
  return terminal.ws_col > 0 ? terminal.ws_col : 80;
}

}  // namespace slimelab::host
