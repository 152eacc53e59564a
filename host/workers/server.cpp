#include "workers/server.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "os/frame_socket.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/terminal.hpp"
#include "plugin/catalog.hpp"
#include "workers/plugin_sources.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {

void PluginServer::handle(const Request& request) {
  try {
    std::visit([this](const auto& typed) { serve(typed); }, request);
  } catch (const NoDevice& reason) {
    reply_(Failure{reason.what(), Failure::Kind::kNoDevice});
  } catch (const Declined& reason) {
    reply_(Failure{reason.what(), Failure::Kind::kDeclined});
  } catch (const BadOption& reason) {
    reply_(Failure{reason.what(), Failure::Kind::kBadOption});
  } catch (const std::exception& error) {
    reply_(Failure{error.what()});
  }
}

void PluginServer::watch_for_hangs(double seconds_passed) {
  if (!threads_) return;
  if (threads_->is_busy() && (silent_seconds_ += seconds_passed) >= 1) {
    silent_seconds_ = 0;
    reply_(Heartbeat{});
  }
  if (const auto part = threads_->overdue_part(seconds_passed, assignment_.time_limit)) {
    reply_(Failure{fmt::format("hangs: part {} ran past the time limit of {} s, which {} sets",
                               *part, assignment_.time_limit, key_ref("time-limit"))});
  }
}

const Library& PluginServer::library(const std::string& file) {
  if (!libraries_.contains(file)) libraries_.emplace(file, load_(file));
  return libraries_.at(file);
}

void PluginServer::serve(const Assignment& assignment) {
  assignment_ = assignment;
  const Library& assigned = library(assignment.library);
  const Devices devices = assigned.devices();
  // Under MPI, `gpu` is the rank's number on its machine, and ranks may outnumber the GPUs.
  const uint32_t index = assignment.gpu % devices.count;
  threads_.emplace(assigned, assignment.options, assignment.threads, index, reply_);
  reply_(Assigned{plugin_hash(assignment.library), name_of(devices, index)});
}

void PluginServer::serve(const Prepare& request) {
  const uint64_t parts =
      library(assignment_.library).plan(request.query, assignment_.options).parts;
  reply_(Prepared{parts, threads_.value().prepare(request, parts)});
}

void serve_host(std::string_view argument, const PluginServer::Load& load) {
  keep_freed_memory();
  ignore_interrupts(argument == kWaitForHostArgument);  // the host decides
  end_with_parent(kWorkerSocket);
  const FrameSocket socket(kWorkerSocket);
  const OutputTrap output;  // the host's results may go there
  std::mutex sending;
  PluginServer server(load, [&](Reply reply) {
    const std::scoped_lock lock(sending);
    if (const auto line = output.caught()) {
      reply = Failure{
          fmt::format("printed {} to standard output, which is for results; use standard error",
                      in_quotes(*line))};
    }
    socket.send(encode(reply));
  });

  constexpr int kTickMilliseconds = 100;
  bool has_planned = false;
  for (Stopwatch tick;;) {
    if ((std::exchange(has_planned, false) && linger_on(kWorkerSocket)) ||
        wait_to_read({&kWorkerSocket, 1}, kTickMilliseconds / 1000.0)) {
      const auto frame = socket.receive();
      if (!frame) end_at_once();  // without waiting for parts that are still running
      const Request request = decode_request(*frame);
      server.handle(request);
      has_planned = std::holds_alternative<AskPlan>(request);
    }
    if (tick.seconds() * 1000 < kTickMilliseconds) continue;
    tick.restart();
    server.watch_for_hangs(kTickMilliseconds / 1000.0);  // in ticks, so Ctrl-Z makes no part late
  }
}

}  // namespace slimelab::host
