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
      throw BadInput(
          fmt::format("{}{} is a different build from the one on rank 0 (hash {}, not {}); "
                      "give every rank the same plugins",
                      library, worker->where(), assigned.hash, hash()));
    }
    members_.push_back({std::move(worker)});
  }
}

bool PartScheduler::is_alive() {
  return std::ranges::all_of(members_, [](Member& member) { return member.worker->is_alive(); });
}

void PartScheduler::prepare(const Prepare& asked, uint64_t parts) {
  for (const Member& member : members_) member.worker->prepare(asked);
  threshold_ = asked.query.stencil().threshold;
  const Stencil& stencil = asked.query.stencil();
  highest_score_ = stencil.is_for_groups() ? INT32_MAX : stencil.highest_score();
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

void PartScheduler::scan(const std::vector<Batch>& runs, ScanListener& listener) {
  unassigned_.assign(runs.begin(), runs.end());
  unassigned_parts_ = 0;
  for (const Batch& run : runs) unassigned_parts_ += run.count;
  double wall = 0;
  double device = 0;
  std::vector<Worker*> workers;
  for (const Member& member : members_) workers.push_back(member.worker.get());

  const uint64_t all = unassigned_parts_;
  for (uint64_t unfinished = all; unfinished > 0;) {
    if (const int32_t wanted = std::min(listener.tick(), highest_score_); wanted > threshold_) {
      threshold_ = wanted;
      for (Worker* worker : workers) worker->raise(threshold_);
    }
    const double seconds_left = listener.seconds_left();
    if (seconds_left <= 0 && unassigned_parts_ < all) {
      unfinished -= std::exchange(unassigned_parts_, 0);
      if (unfinished == 0) break;
    }
    hand_out(seconds_left);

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
      finish_batch(member, result);
      unfinished -= result.batch.count;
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

void PartScheduler::hand_out(double seconds_left) {
  for (uint32_t depth = 1; depth <= kBatchesPerThread; ++depth) {
    for (Member& member : members_) {
      if (depth > 1 && member.batch_seconds > seconds_left) continue;  // it would start too late
      for (; unassigned_parts_ > 0 && member.batches < depth * member.threads; ++member.batches) {
        // Batches shrink towards the end, so that all threads finish together.
        const uint64_t fair_share = unassigned_parts_ / (4 * threads_) + 1;
        member.worker->submit(take_parts(std::min(member.batch_size, fair_share)));
      }
    }
  }
}

Batch PartScheduler::take_parts(uint64_t most) {
  const Batch run = unassigned_.front();
  unassigned_.pop_front();
  const Batch taken{run.first, std::min(most, run.count)};
  if (taken.count < run.count)
    unassigned_.push_back({run.first + taken.count, run.count - taken.count});
  unassigned_parts_ -= taken.count;
  return taken;
}

/// Sizes the member's next batches so that the host gets about a thousand results a second at most.
void PartScheduler::finish_batch(Member& member, const BatchResult& result) const {
  --member.batches;
  member.batch_seconds = result.seconds;
  const double wanted_seconds = std::clamp(threads_ * 1e-3, 0.02, 2.0);
  const double growth = std::min(wanted_seconds / std::max(result.seconds, 1e-9), 4.0);
  member.batch_size = static_cast<uint64_t>(std::clamp(growth * result.batch.count, 1.0, 1e15));
}

}  // namespace slimelab::host
