// The other end of a Worker: loads plugins and does what the host asks.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "plugin/library.hpp"
#include "workers/scan_threads.hpp"

namespace slimelab::host {

class Server {
 public:
  /// `reply` is called from handle(), and from every scan thread.
  explicit Server(std::function<void(Reply)> reply) : reply_(std::move(reply)) {}

  void handle(const Request& request);

  /// Says that time has passed. It may send a Heartbeat; a part that has now run past the time
  /// limit gets a Failure.
  void watch_for_hangs(double seconds_passed);

 private:
  const Library& library(const std::string& file);

  void serve(const AskInfo& request) { reply_(library(request.library).info()); }
  void serve(const AskDevices& request) { reply_(library(request.library).devices()); }
  void serve(const AskPlan& ask) { reply_(library(ask.library).plan(ask.query, ask.options)); }
  void serve(const AskSlowness& request) { reply_(Slowness{gpu_slowness(request.names)}); }
  void serve(const Assignment& assignment);
  void serve(const Prepare& request);
  void serve(Batch batch) { threads_.value().enqueue(batch); }
  void serve(Raise request) { threads_.value().raise_threshold(request.threshold); }

  std::function<void(Reply)> reply_;
  std::map<std::string, Library> libraries_;
  Assignment assignment_;
  double silent_seconds_ = 0;
  std::optional<ScanThreads> threads_;
};

}  // namespace slimelab::host
