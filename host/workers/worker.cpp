#include "workers/worker.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <array>

#include "base/stopwatch.hpp"

namespace slimelab::host {

std::optional<Reply> Worker::poll(const Context& context) {
  std::optional<Reply> reply = take();
  check_interrupt(context);  // the signal that ends a worker may be meant for us all
  const auto* failure = reply ? std::get_if<Failure>(&*reply) : nullptr;
  if (failure == nullptr) return reply;
  const std::string text = failure->text + where();
  if (failure->kind == Failure::Kind::kDeclined) throw Declined(text);
  if (failure->kind == Failure::Kind::kBadOption) throw BadOption(text);
  throw ScannerError(text);
}

Reply Worker::await_any(double limit, const Context& context) {
  for (double waited = 0; waited < limit;) {
    const Stopwatch watch;
    wait_for_any(std::array{this});
    waited += std::min(watch.seconds(), 0.2);  // Ctrl-Z stops the worker too
    if (auto reply = poll(context)) return std::move(*reply);
  }
  throw ScannerError(
      fmt::format("hangs: no answer within the time limit of {} s{}", limit, where()));
}

void wait_for_any(std::span<Worker* const> workers, bool briefly) {
  std::vector<pollfd> watched;
  for (const Worker* worker : workers) {
    if (worker->fd() >= 0) watched.push_back({worker->fd(), POLLIN, 0});
  }
  const timespec longest{0, briefly || watched.size() < workers.size() ? 900'000 : 100'000'000};
  ppoll(watched.data(), watched.size(), &longest, nullptr);
}

}  // namespace slimelab::host
