// The host's end of a worker, wherever that runs.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "workers/wire.hpp"

namespace slimelab::host {

/// Destroying a link ends its worker and waits for it.
class WorkerConnection {
 public:
  virtual ~WorkerConnection() = default;

  virtual void send(const std::string& frame) = 0;

  /// A frame, if one has come. A worker that has died gives an error message with the cause.
  virtual std::optional<std::string> take() = 0;

  /// What to poll for frames, or -1 if take() has to be tried again and again.
  virtual int fd() const = 0;

  /// " on rank 3", or nothing for a worker of this process.
  virtual std::string where() const { return ""; }

  /// The next message, if one has come. An error message is thrown.
  std::optional<Json> receive();

  /// Waits for the next message. A worker that is silent for `limit` seconds counts as hung.
  Json await(double limit);
};

/// Starts a worker process or, if `in_process`, a worker thread.
std::unique_ptr<WorkerConnection> start_worker(bool in_process);

/// Returns when one of the links may have a frame, after a tenth of a second at most, or within a
/// millisecond if `briefly` or if a link has nothing to poll.
void wait_for_any(std::span<WorkerConnection* const> links, bool briefly = false);

}  // namespace slimelab::host
