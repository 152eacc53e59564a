// Workers on other MPI ranks. Rank 0 runs the job as it would alone, with more links. Every other
// rank starts workers of its own, and only relays frames between them and rank 0.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "plugin/catalog.hpp"
#include "workers/mpi_transport.hpp"

namespace slimelab::host {

class Cluster {
 public:
  /// Starts MPI. Throws BadInput if the program or the machine has none.
  Cluster();

  /// On rank 0, sends the other ranks home.
  ~Cluster();

  const Ranks& ranks() const { return ranks_; }

  /// This rank's share of its machine's cores.
  uint32_t own_cores() const;

  /// On rank 0: a link to a new worker on another rank. Its first request is `open`, with the
  /// plugin's `name` and `device`, and 0 `threads` for that rank's own share.
  std::unique_ptr<WorkerConnection> start_worker(int rank);

  /// On every other rank: relays until rank 0 is done. Plugins are looked up in `catalog`.
  void relay(Catalog& catalog);

 private:
  class RemoteLink;

  void post(int rank, uint32_t link, const std::string& frame);
  std::string localized(const std::string& open_frame, Catalog& catalog) const;

  std::unique_ptr<Transport> transport_;
  Ranks ranks_;
  uint32_t last_link_ = 0;
  std::map<uint32_t, std::deque<std::string>> inboxes_;
};

/// The cores that this process may run on.
uint32_t usable_cores();

}  // namespace slimelab::host
