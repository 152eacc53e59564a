#include "os/frame_socket.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "base/stopwatch.hpp"
#include "os/system.hpp"

namespace slimelab::host {
namespace {

constexpr uint32_t kLargestFrame = 1 << 28;

bool receive_all(int fd, void* buffer, size_t size) {
  for (auto* at = static_cast<char*>(buffer); size > 0;) {
    const ssize_t got = TEMP_FAILURE_RETRY(recv(fd, at, size, 0));
    if (got <= 0) return false;
    at += got;
    size -= got;
  }
  return true;
}

bool send_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

}  // namespace

FrameSocket::~FrameSocket() {
  close(fd_);
}

void FrameSocket::set_time_limit(double seconds) const {
  const timeval limit{static_cast<time_t>(seconds), 0};
  for (const int direction : {SO_SNDTIMEO, SO_RCVTIMEO})
    setsockopt(fd_, SOL_SOCKET, direction, &limit, sizeof limit);
}

void FrameSocket::send(std::string_view frame) const {
  const auto size = static_cast<uint32_t>(frame.size());
  if (!send_all(fd_, {reinterpret_cast<const char*>(&size), sizeof size}) || !send_all(fd_, frame))
    hang_up();
}

bool FrameSocket::ready(int milliseconds) const {
  pollfd watched{fd_, POLLIN, 0};
  return poll(&watched, 1, milliseconds) > 0;
}

std::optional<std::string> FrameSocket::receive() const {
  uint32_t size = 0;
  if (!receive_all(fd_, &size, sizeof size) || size > kLargestFrame) return std::nullopt;
  std::string frame(size, '\0');
  if (!receive_all(fd_, frame.data(), size)) return std::nullopt;
  return frame;
}

void FrameSocket::hang_up() const {
  shutdown(fd_, SHUT_RDWR);
}

void linger_on(int fd) {
  if (usable_cores() == 1) return;
  pollfd watched{fd, POLLIN, 0};
  for (const Stopwatch watch; watch.seconds() < 2e-4 && poll(&watched, 1, 0) == 0;) sched_yield();
}

}  // namespace slimelab::host
