// Whole frames of bytes over a local socket.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace slimelab::host {

class FrameSocket {
 public:
  /// Takes over `fd`.
  explicit FrameSocket(int fd) : fd_(fd) {}
  FrameSocket(const FrameSocket&) = delete;
  FrameSocket& operator=(const FrameSocket&) = delete;
  ~FrameSocket();

  int fd() const { return fd_; }

  /// A peer that stalls for so long in the middle of a frame counts as gone.
  void set_time_limit(double seconds) const;

  /// A frame to a peer that has gone is dropped: receive() tells of that.
  void send(std::string_view frame) const;

  /// Whether receive() has something to return, after waiting that long at most.
  bool ready(int milliseconds) const;

  /// The next frame, or nothing once the peer has gone.
  std::optional<std::string> receive() const;

  void hang_up() const;

 private:
  int fd_;
};

/// Stays awake for a moment, or until `fd` can be read. Plans are asked for by the thousand, and
/// each takes less time than waking a core does.
void linger_on(int fd);

}  // namespace slimelab::host
