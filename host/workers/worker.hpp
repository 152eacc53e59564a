// The host's end of a worker, wherever that runs. No call waits for the worker's reply.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "base/context.hpp"
#include "plugin/messages.hpp"

namespace slimelab::host {

/// The seconds that a plugin may take over one step, unless the user sets another limit.
inline constexpr double kDefaultTimeLimit = 30;

/// Destroying a worker ends it, and waits for that.
class Worker {
 public:
  virtual ~Worker() = default;

  /// A worker that is to scan gets an Assignment first.
  virtual void send(const Request& request) = 0;

  /// The next reply, if one has come. A Failure is thrown, as the error that its kind names.
  std::optional<Reply> poll(const Context& context);

  /// Waits for the next reply. A worker that is silent for `limit` seconds counts as hung.
  template <class Expected>
  Expected await(double limit, const Context& context) {
    return expect<Expected>(await_any(limit, context));
  }

  template <class Expected>
  Expected expect(Reply reply) const {
    if (auto* expected = std::get_if<Expected>(&reply)) return std::move(*expected);
    throw ScannerError("its worker answered out of turn" + where());
  }

  /// The error for a worker that has been silent for too long.
  ScannerError hang(double limit) const;

  /// While nothing is asked of it: whether it is still there.
  bool is_alive();

  // What else a back end provides.

  /// A reply, if one has come. A worker that has died gives a Failure with the cause.
  virtual std::optional<Reply> take() = 0;

  /// What becomes readable when a reply comes, or -1 if take() has to be tried again and again.
  virtual int fd() const = 0;

  /// " on rank 3", or nothing for a worker of this process.
  virtual std::string where() const { return ""; }

 private:
  Reply await_any(double limit, const Context& context);
};

/// Returns when one of the workers may have a reply, after a tenth of a second at most, or within a
/// millisecond if `briefly` or if one of them has no fd(). Returns the seconds waited, without
/// those for which Ctrl-Z stopped the host and its workers alike.
double wait_for_any(std::span<Worker* const> workers, bool briefly = false);

/// What a worker process does when it gets SIGTERM.
enum class OnTermination { kEnd, kWaitForHost };

/// A worker for that kind of plugin file. One `in_process` is for a debugger or a profiler: a
/// library that crashes or hangs there takes the host with it. A script always has its own process.
std::unique_ptr<Worker> start_worker(const std::filesystem::path& plugin, bool in_process,
                                     OnTermination on_termination = OnTermination::kEnd);

// What the host and a worker process agree on, beside their messages.

/// The socket that the worker finds open.
inline constexpr int kWorkerSocket = 3;

/// Its one argument, for OnTermination::kWaitForHost.
inline constexpr const char* kWaitForHostArgument = "wait-for-host";

}  // namespace slimelab::host
