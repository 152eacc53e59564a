#include "workers/server.hpp"

#include <fmt/format.h>

#include "plugin/catalog.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {

void Server::handle(const Request& request) {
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

void Server::watch_for_hangs(double seconds_passed) {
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

const Library& Server::library(const std::string& file) {
  if (!libraries_.contains(file)) libraries_.emplace(file, load_plugin(file));
  return libraries_.at(file);
}

void Server::serve(const Assignment& assignment) {
  assignment_ = assignment;
  const Library& assigned = library(assignment.library);
  const Devices devices = assigned.devices();
  // Under MPI, `gpu` is the rank's number on its machine, and ranks may outnumber the GPUs.
  const uint32_t index = assignment.gpu % devices.count;
  threads_.emplace(assigned, assignment.options, assignment.threads, index, reply_);
  reply_(Assigned{plugin_hash(assignment.library), name_of(devices, index)});
}

void Server::serve(const Prepare& request) {
  const uint64_t parts =
      library(assignment_.library).plan(request.query, assignment_.options).parts;
  reply_(Prepared{parts, threads_.value().prepare(request, parts)});
}

}  // namespace slimelab::host
