#pragma once

#include <deque>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "os/files.hpp"
#include "plugin/catalog.hpp"
#include "workers/plugin_sources.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {

/// Asks plugins about themselves through one worker for all libraries and one for each script. A
/// worker is replaced when it fails.
class WorkerInspector : public Inspector {
 public:
  /// `context` outlives it.
  WorkerInspector(bool in_process, const Context& context)
      : in_process_(in_process), context_(context) {}

  PluginInfo describe(const fs::path& file) override {
    return ask<PluginInfo>(file, AskInfo{file});
  }

  Devices devices(const fs::path& file) override { return ask<Devices>(file, AskDevices{file}); }

  Plan plan(const fs::path& file, const OptionValues& options, const Query& query) override {
    return ask<Plan>(file, AskPlan{file, options, query});
  }

  void foresee(const AskPlan& question) override {
    if (source_of(question.library).is_script) return;
    worker_for({}).send(question);
    foreseen_.push_back(question);
  }

  std::vector<double> gpu_slowness(const std::vector<std::string>& names) override {
    return ask<Slowness>({}, AskSlowness{names}).by_device;
  }

  std::string hash(const fs::path& file) override { return plugin_hash(file); }

  std::string stamp(const fs::path& file) override {
    std::string all;
    for (const fs::path& one : source_of(file).files(file))
      all += fmt::format("{} ", fmt::join(stamp_of(one).value_or(FileStamp()), " "));
    return all;
  }

  void set_time_limit(double seconds) { time_limit_ = seconds; }

  /// Lets go of the workers that have died while they were idle, or that still owe replies.
  void drop_dead_workers() {
    if (!foreseen_.empty()) drop_worker_for({});
    std::erase_if(workers_, [](const auto& one) { return !one.second->is_alive(); });
  }

 private:
  static fs::path key_of(const fs::path& file) { return source_of(file).is_script ? file : ""; }

  Worker& worker_for(const fs::path& file) {
    if (!workers_.contains(key_of(file)))
      workers_.emplace(key_of(file), start_worker(file, in_process_));
    return *workers_.at(key_of(file));
  }

  void drop_worker_for(const fs::path& file) {
    workers_.erase(key_of(file));
    if (key_of(file).empty()) foreseen_.clear();
  }

  template <class Expected>
  Expected ask(const fs::path& file, const Request& request) try {
    const auto* asked = std::get_if<AskPlan>(&request);
    if (asked && !foreseen_.empty() && asked->library == foreseen_[0].library &&
        asked->options == foreseen_[0].options && is_same(asked->query, foreseen_[0].query)) {
      foreseen_.pop_front();
    } else {
      if (!foreseen_.empty() && key_of(file).empty()) drop_worker_for(file);
      worker_for(file).send(request);
    }
    return worker_for(file).await<Expected>(time_limit_, context_);
  } catch (const ScannerError&) {
    drop_worker_for(file);
    throw;
  } catch (const Interrupted&) {
    drop_worker_for(file);  // its reply would be taken for that to the next question
    throw;
  }

  bool in_process_;
  const Context& context_;
  double time_limit_ = kDefaultTimeLimit;
  std::map<fs::path, std::unique_ptr<Worker>> workers_;  ///< by key_of()
  std::deque<AskPlan> foreseen_;  ///< whose replies are to come from the libraries' worker
};

}  // namespace slimelab::host
