// Messages between the ranks of an MPI job. It is implemented in a module of its own, which is
// loaded only for --mpi, so that the program starts where MPI is not installed.
#pragma once

#include <optional>
#include <string>

namespace slimelab::host {

struct Ranks {
  int own = 0, count = 1;
  int own_on_machine = 0, count_on_machine = 1;
};

struct Letter {
  int rank;
  std::string bytes;
};

/// Making one starts MPI and destroying it ends MPI, on all ranks together.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual Ranks ranks() const = 0;

  /// Starts to send, and returns at once. Letters to one rank arrive in order.
  virtual void post(Letter letter) = 0;

  /// The letters that were posted and not yet received.
  virtual size_t in_flight() = 0;

  virtual std::optional<Letter> receive() = 0;
};

}  // namespace slimelab::host

extern "C" __attribute__((visibility("default"))) slimelab::host::Transport*
slimelab_mpi_transport();
