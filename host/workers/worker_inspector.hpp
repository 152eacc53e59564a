#pragma once

#include <deque>

#include "plugin/catalog.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {

/// Asks plugins about themselves through one worker, which is replaced when it fails.
class WorkerInspector : public Inspector {
 public:
  /// `context` outlives it.
  WorkerInspector(bool in_process, const Context& context)
      : in_process_(in_process), context_(context) {}

  PluginInfo describe(const fs::path& file) override;
  Devices devices(const fs::path& file) override;
  Plan plan(const fs::path& file, const OptionValues& options, const Query& query) override;
  void foresee(const AskPlan& question) override;
  std::vector<double> gpu_slowness(const std::vector<std::string>& names) override;
  std::string hash(const fs::path& file) override;
  std::string stamp(const fs::path& file) override;

  void set_time_limit(double seconds) { time_limit_ = seconds; }

  /// Lets go of a worker that has died while it was idle, or that still owes replies.
  void drop_dead_worker();

 private:
  void send(const Request& request);
  void drop_worker();
  template <class Expected>
  Expected ask(const Request& request);

  bool in_process_;
  const Context& context_;
  double time_limit_ = kDefaultTimeLimit;
  std::unique_ptr<Worker> worker_;
  std::deque<AskPlan> foreseen_;  ///< that the worker has been sent, and whose replies are to come
};

}  // namespace slimelab::host
