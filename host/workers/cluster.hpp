// Workers on other MPI ranks. Rank 0 runs a search as it would alone, with more workers. Every
// other rank starts workers of its own, and only relays messages between them and rank 0.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "workers/mpi_transport.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {

/// Starts MPI, which a process can do only once. Throws BadInput if the build or the machine has
/// none.
std::unique_ptr<Transport> start_mpi();

/// The ranks of a job, for the length of one search.
class Cluster {
 public:
  using Localize = std::function<void(Assignment&)>;

  explicit Cluster(Transport& transport) : transport_(transport), ranks_(transport.ranks()) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  /// On rank 0, ends the others' relay().
  ~Cluster();

  const Ranks& ranks() const { return ranks_; }

  /// This rank's share of its machine's cores.
  uint32_t own_cores() const;

  /// On rank 0: a new worker on another rank.
  std::unique_ptr<Worker> start_worker(int rank);

  /// On every other rank: relays until rank 0 is done. Each assignment goes through `localize`,
  /// which names this rank's own library in it. What that throws is sent to rank 0.
  void relay(const Localize& localize);

 private:
  class RemoteWorker;

  void post(int rank, uint32_t worker, const std::string& message);
  std::unique_ptr<Worker> start_own_worker(Assignment assignment, const Localize& localize) const;

  Transport& transport_;
  Ranks ranks_;
  uint32_t last_worker_ = 0;
  std::map<uint32_t, std::deque<std::string>> inboxes_;
};

}  // namespace slimelab::host
