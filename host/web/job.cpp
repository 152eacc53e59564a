#include "web/job.hpp"

#include "plugin/messages.hpp"
#include "schedule/progress_meter.hpp"
#include "web/scanners.hpp"

namespace slimelab::host::web {
namespace {

constexpr double kWorthAWorker = 0.03, kTimeToStop = 0.2;  // seconds
constexpr size_t kHitsAtOnce = 4096;
constexpr uint32_t kWorkersOfAGpu = 2;  // as search.ts has it

}  // namespace

Job::Job(const ScanPlan& plan, const PlannedQuery& planned, const Capacity& capacity,
         RejectedHits& rejected)
    : plugin_(*plan.config.plugin),
      planned_(planned),
      ticket_(encode(Request(AskPlan{plugin_.file, plan.config.options, planned.query}))),
      threads_(is_on_gpu() ? kWorkersOfAGpu : static_cast<uint32_t>(capacity.cores)),
      seconds_(plan.seconds / plan.queries.size()),
      is_short_(!is_on_gpu() && capacity.pace.of(plugin_.info) *
                                        (planned.plan.setup_seconds + planned.plan.seconds) <
                                    kWorthAWorker),
      threshold_(planned.query.stencil().threshold),
      // A best effort has put its parts in the order that suits it.
      queue_({}, planned.plan.parts,
             (plugin_.info.features & kBestEffort) != 0
                 ? 1
                 : PartQueue::strips_for(seconds_, seconds_ > kTimeToStop)),
      intake_(planned_, sink_, {}, 1, rejected) {
  if (planned.plan.parts > uint64_t{1} << 53)
    throw BadInput("this search is too large for a browser");
}

std::optional<Batch> Job::hand_out() {
  if (queue_.size() == 0) return std::nullopt;
  return queue_.take(batch_size_, threads_);
}

void Job::take_back(Batch batch, std::span<const Hit> hits, double seconds) {
  back_ += batch.count;
  busy_ += seconds;
  batch_size_ = next_batch_size(batch, seconds, threads_);
  if (hits.empty()) {
    fed_ += batch.count;
    return;
  }
  const double parts_a_hit = 1.0 * batch.count / hits.size();
  if (sink_.is_slow) {
    for (std::vector<Hit>& some : promising_first({hits.begin(), hits.end()}))
      waiting_.push_back({std::move(some), parts_a_hit});
  } else {
    for (; !hits.empty(); hits = hits.subspan(waiting_.back().hits.size()))
      waiting_.push_back(
          {{hits.begin(), hits.begin() + std::min(hits.size(), kHitsAtOnce)}, parts_a_hit});
  }
}

bool Job::feed(const HitSink& sink) {
  sink_ = sink;
  if (sink.threshold)
    threshold_ = raised_threshold(planned_.query.stencil(), threshold_, sink.threshold());
  if (waiting_.empty()) {
    const std::optional<Batch> batch = is_short_ ? hand_out() : std::nullopt;
    if (!batch) return false;
    const Reply done = run_batch(ticket_, *batch, threshold_);
    take_back(*batch, items_in<Hit>(done.bytes), done.fields.at("seconds"));
    return true;
  }
  const Waiting next = std::move(waiting_.front());
  waiting_.pop_front();
  intake_.take(PackedHits(next.hits));
  if (intake_.has_passed_over_hits()) throw OutOfTime();
  fed_ += next.parts_a_hit * next.hits.size();
  return true;
}

void Job::finish(Pace& pace) {
  intake_.finish({});
  if ((plugin_.info.features & kBestEffort) == 0)  // which takes what time it gets
    pace.learn(plugin_.info, share() * planned_.plan.seconds, busy_ / (is_on_gpu() ? threads_ : 1));
}

std::optional<double> Job::seconds_left() const {
  if (age_.seconds() < 0.5 || fed_ == 0) return std::nullopt;
  return ProgressMeter({}, "", 0, 0, seconds_).at(share(), age_.seconds()).seconds_left;
}

}  // namespace slimelab::host::web
