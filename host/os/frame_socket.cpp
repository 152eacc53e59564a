#include "os/frame_socket.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <system_error>
#include <vector>

#include "base/stopwatch.hpp"
#include "os/system.hpp"

namespace slimelab::host {
namespace {

constexpr uint32_t kShortFrame = 1 << 12, kLargestFrame = 1 << 28;
const bool kHasSeveralCores = usable_cores() > 1;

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

Descriptor::~Descriptor() {
  close(fd_);
}

Semaphore::Semaphore() : Descriptor(eventfd(0, EFD_SEMAPHORE | EFD_NONBLOCK | EFD_CLOEXEC)) {
  if (fd_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
}

void Semaphore::raise() const {
  eventfd_write(fd_, 1);
}

bool Semaphore::try_to_lower() const {
  eventfd_t one = 0;
  return eventfd_read(fd_, &one) == 0;
}

std::array<int, 2> FrameSocket::new_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) return ends;
  throw std::system_error(errno, std::generic_category(), "cannot start a worker");
}

bool FrameSocket::is_one(int fd) {
  int domain = 0;
  socklen_t size = sizeof domain;
  return getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &size) == 0 && domain == AF_UNIX;
}

void FrameSocket::set_time_limit(double seconds) const {
  const timeval limit{static_cast<time_t>(seconds), 0};
  for (const int direction : {SO_SNDTIMEO, SO_RCVTIMEO})
    setsockopt(fd_, SOL_SOCKET, direction, &limit, sizeof limit);
}

void FrameSocket::send(std::string_view frame) const {
  // A short frame goes in one call, or its peer would wake for the size and then wait for the rest.
  const auto size = static_cast<uint32_t>(frame.size());
  std::string start(reinterpret_cast<const char*>(&size), sizeof size);
  start += frame.substr(0, kShortFrame);
  if (!send_all(fd_, start) || !send_all(fd_, frame.substr(start.size() - sizeof size))) hang_up();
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

bool wait_to_read(std::span<const int> descriptors, double seconds) {
  std::vector<pollfd> watched;
  for (const int fd : descriptors) watched.push_back({fd, POLLIN, 0});
  const timespec longest{0, static_cast<long>(1e9 * seconds)};
  return ppoll(watched.data(), watched.size(), &longest, nullptr) > 0;
}

bool linger_on(int fd) {
  for (const Stopwatch watch; kHasSeveralCores && watch.seconds() < 2e-4; sched_yield()) {
    if (wait_to_read({&fd, 1}, 0)) return true;
  }
  return false;
}

}  // namespace slimelab::host
