#include "engine/part_scheduler.hpp"

#include <fmt/format.h>

#include "os/system.hpp"

namespace slimelab::host {
namespace {

/// One batch runs on a thread while the next waits, so that no thread waits for the host.
constexpr uint32_t kBatchesPerThread = 2;

constexpr double kLongestPart = 1;  // seconds, as the ABI asks

}  // namespace

PartScheduler::PartScheduler(std::vector<std::unique_ptr<Worker>> workers,
                             const std::string& library, double time_limit, const Context& context)
    : time_limit_(time_limit), context_(context) {
  for (std::unique_ptr<Worker>& worker : workers) {
    const auto assigned = worker->await<Assigned>(time_limit_, context_);
    if (members_.empty()) hash_ = assigned.hash;
    if (std::ranges::count(hardware_, assigned.hardware) == 0)
      hardware_.push_back(assigned.hardware);
    if (assigned.hash != hash()) {
      refuse(
          "{}{} is a different build from the one on rank 0 (hash {}, not {}); give every rank the "
          "same plugins",
          library, worker->where(), assigned.hash, hash());
    }
    members_.push_back({std::move(worker)});
  }
}

bool PartScheduler::is_alive() {
  return std::ranges::all_of(members_, [](Member& member) { return member.worker->is_alive(); });
}

void PartScheduler::prepare(Prepare asked, uint64_t parts) {
  for (const Member& member : members_) {
    member.worker->send(asked);
    if (asked.first_core) ++*asked.first_core;  // several workers on one machine have a thread each
  }
  stencil_ = asked.query.stencil();
  threads_ = 0;
  const double time_limit =
      time_limit_ * std::max(1.0, usable_cores() / 4.0);  // threads take turns
  for (Member& member : members_) {
    const auto prepared = member.worker->await<Prepared>(time_limit, context_);
    if (prepared.parts != parts) {
      throw ScannerError(fmt::format("it split one query into {} parts and then into {}{}", parts,
                                     prepared.parts, member.worker->where()));
    }
    member.threads = prepared.threads;
    member.batch_size = 1;
    member.batch_seconds = kLongestPart;
    threads_ += member.threads;
  }
}

void PartScheduler::scan(PartQueue queue, ScanListener& listener) {
  double wall = 0;
  double device = 0;
  std::vector<Worker*> workers;
  for (const Member& member : members_) workers.push_back(member.worker.get());

  const uint64_t all = queue.size();
  for (uint64_t finished = 0; finished < all;) {
    if (const int32_t wanted = raised_threshold(stencil_, stencil_.threshold, listener.tick());
        wanted > stencil_.threshold) {
      stencil_.threshold = wanted;
      for (Worker* worker : workers) worker->send(Raise{wanted});
    }
    const double seconds_left = listener.seconds_left();
    if (seconds_left > 0 || queue.size() == all) hand_out(queue, seconds_left);
    if (finished + queue.size() == all) break;  // the time is up, and no part is under way

    bool heard = false;
    for (Member& member : members_) {
      std::optional<Reply> reply = member.worker->poll(context_);
      if (!reply) continue;
      heard = true;
      member.silent_seconds = 0;
      if (std::holds_alternative<Heartbeat>(*reply)) continue;
      if (auto* some = std::get_if<BatchHits>(&*reply)) {
        listener.hits(some->batch, std::move(some->hits));
        continue;
      }
      auto result = member.worker->expect<BatchResult>(std::move(*reply));
      --member.batches;
      member.batch_seconds = result.seconds;
      member.batch_size = next_batch_size(result.batch, result.seconds, threads_);
      finished += result.batch.count;
      result.wall = wall = std::max(wall, result.wall);
      result.device = device = std::max(device, result.device);
      listener.finished(result);
    }
    if (!heard) count_silence(wait_for_any(workers));
  }
}

/// A worker reports its own parts that hang, but cannot if it has been stopped as a whole.
void PartScheduler::count_silence(double seconds) {
  constexpr double kGraceSeconds = 2;
  for (Member& member : members_) {
    if (member.batches > 0 && (member.silent_seconds += seconds) > time_limit_ + kGraceSeconds)
      throw member.worker->hang(time_limit_);
  }
}

void PartScheduler::hand_out(PartQueue& queue, double seconds_left) {
  for (uint32_t depth = 1; depth <= kBatchesPerThread; ++depth) {
    for (Member& member : members_) {
      if (depth > 1 && member.batch_seconds > seconds_left) continue;  // it would start too late
      for (; queue.size() > 0 && member.batches < depth * member.threads; ++member.batches)
        member.worker->send(queue.take(member.batch_size, threads_));
    }
  }
}

}  // namespace slimelab::host
