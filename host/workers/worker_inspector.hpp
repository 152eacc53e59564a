#pragma once

#include <deque>

#include <fmt/format.h>

#include "os/files.hpp"
#include "plugin/catalog.hpp"
#include "workers/plugin_sources.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {

/// Asks plugins about themselves through one worker, which is replaced when it fails.
class WorkerInspector : public Inspector {
 public:
  /// `context` outlives it.
  WorkerInspector(bool in_process, const Context& context)
      : in_process_(in_process), context_(context) {}

  PluginInfo describe(const fs::path& file) override { return ask<PluginInfo>(AskInfo{file}); }

  Devices devices(const fs::path& file) override { return ask<Devices>(AskDevices{file}); }

  Plan plan(const fs::path& file, const OptionValues& options, const Query& query) override {
    return ask<Plan>(AskPlan{file, options, query});
  }

  void foresee(const AskPlan& question) override {
    send(question);
    foreseen_.push_back(question);
  }

  std::vector<double> gpu_slowness(const std::vector<std::string>& names) override {
    return ask<Slowness>(AskSlowness{names}).by_device;
  }

  std::string hash(const fs::path& file) override { return plugin_hash(file); }

  std::string stamp(const fs::path& file) override {
    return fmt::format("{}", fmt::join(stamp_of(file).value_or(FileStamp()), " "));
  }

  void set_time_limit(double seconds) { time_limit_ = seconds; }

  /// Lets go of a worker that has died while it was idle, or that still owes replies.
  void drop_dead_worker() {
    if (!foreseen_.empty() || (worker_ && !worker_->is_alive())) drop_worker();
  }

 private:
  void send(const Request& request) {
    if (!worker_) worker_ = in_process_ ? start_local_worker() : start_process_worker();
    worker_->send(request);
  }

  void drop_worker() {
    worker_.reset();
    foreseen_.clear();
  }

  template <class Expected>
  Expected ask(const Request& request) try {
    const auto* asked = std::get_if<AskPlan>(&request);
    if (asked && !foreseen_.empty() && asked->library == foreseen_[0].library &&
        asked->options == foreseen_[0].options && is_same(asked->query, foreseen_[0].query)) {
      foreseen_.pop_front();
    } else {
      if (!foreseen_.empty()) drop_worker();
      send(request);
    }
    return worker_->await<Expected>(time_limit_, context_);
  } catch (const ScannerError&) {
    drop_worker();
    throw;
  } catch (const Interrupted&) {
    drop_worker();  // its reply would be taken for that to the next question
    throw;
  }

  bool in_process_;
  const Context& context_;
  double time_limit_ = kDefaultTimeLimit;
  std::unique_ptr<Worker> worker_;
  std::deque<AskPlan> foreseen_;  ///< that the worker has been sent, and whose replies are to come
};

}  // namespace slimelab::host
