// Whole frames of bytes over a local socket, and waiting for those.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace slimelab::host {

/// Closes a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int fd() const { return fd_; }

 protected:
  int fd_;
};

/// A count whose descriptor can be read while it is above 0.
class Semaphore : public Descriptor {
 public:
  Semaphore();

  void raise() const;
  bool try_to_lower() const;
};

class FrameSocket : public Descriptor {
 public:
  using Descriptor::Descriptor;

  /// The descriptors of two that are connected.
  static std::array<int, 2> new_pair();
  static bool is_one(int fd);

  /// A peer that stalls for so long in the middle of a frame counts as gone.
  void set_time_limit(double seconds) const;

  /// A frame to a peer that has gone is dropped: receive() tells of that.
  void send(std::string_view frame) const;

  /// The next frame, or nothing once the peer has gone.
  std::optional<std::string> receive() const;

  void hang_up() const;
};

/// Returns whether one of them can be read, after waiting that long at most, under a second.
bool wait_to_read(std::span<const int> descriptors, double seconds);

/// The same for a moment, but awake. Plans are asked for by the thousand, and each takes less time
/// than waking a core does.
bool linger_on(int fd);

}  // namespace slimelab::host
