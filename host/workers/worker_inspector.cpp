#include "workers/worker_inspector.hpp"

#include <fmt/format.h>

#include "os/files.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {

void WorkerInspector::send(const Request& request) {
  if (!worker_) worker_ = in_process_ ? start_local_worker() : start_process_worker();
  worker_->send(request);
}

void WorkerInspector::drop_worker() {
  worker_.reset();
  foreseen_.clear();
}

template <class Expected>
Expected WorkerInspector::ask(const Request& request) try {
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

void WorkerInspector::foresee(const AskPlan& question) {
  send(question);
  foreseen_.push_back(question);
}

PluginInfo WorkerInspector::describe(const fs::path& file) {
  return ask<PluginInfo>(AskInfo{file});
}

Devices WorkerInspector::devices(const fs::path& file) {
  return ask<Devices>(AskDevices{file});
}

Plan WorkerInspector::plan(const fs::path& file, const OptionValues& options, const Query& query) {
  return ask<Plan>(AskPlan{file, options, query});
}

std::vector<double> WorkerInspector::gpu_slowness(const std::vector<std::string>& names) {
  return ask<Slowness>(AskSlowness{names}).by_device;
}

std::string WorkerInspector::hash(const fs::path& file) {
  return plugin_hash(file);
}

std::string WorkerInspector::stamp(const fs::path& file) {
  return fmt::format("{}", fmt::join(stamp_of(file).value_or(FileStamp()), " "));
}

void WorkerInspector::drop_dead_worker() {
  if (!foreseen_.empty() || (worker_ && !worker_->is_alive())) drop_worker();
}

}  // namespace slimelab::host
