#include "workers/worker_inspector.hpp"

#include <fmt/format.h>

#include "os/files.hpp"
#include "os/frame_socket.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {

template <class Expected>
Expected WorkerInspector::ask(const Request& request) {
  if (!worker_) worker_ = in_process_ ? start_local_worker() : start_process_worker();
  worker_->send(request);
  linger_on(worker_->fd());
  try {
    return worker_->await<Expected>(time_limit_, context_);
  } catch (const ScannerError&) {
    worker_.reset();
    throw;
  } catch (const Interrupted&) {
    worker_.reset();  // its reply would be taken for that to the next question
    throw;
  }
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
  if (worker_ && !worker_->is_alive()) worker_.reset();
}

}  // namespace slimelab::host
