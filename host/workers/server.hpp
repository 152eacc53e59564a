// The other end of a Worker: loads plugins and does what the host asks.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "plugin/library.hpp"
#include "workers/scan_threads.hpp"

namespace slimelab::host {

class PluginServer {
 public:
  using Load = std::function<Library(const std::filesystem::path&)>;

  /// `reply` is called from handle(), and from every scan thread.
  PluginServer(Load load, std::function<void(Reply)> reply)
      : load_(std::move(load)), reply_(std::move(reply)) {}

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

  Load load_;
  std::function<void(Reply)> reply_;
  std::map<std::string, Library> libraries_;
  Assignment assignment_;
  double silent_seconds_ = 0;
  std::optional<ScanThreads> threads_;
};

/// Makes this process a worker: a PluginServer behind the socket that the host has left open.
/// `argument` is the one that it was started with, if any.
[[noreturn]] void serve_host(std::string_view argument, const PluginServer::Load& load);

}  // namespace slimelab::host
