#include "web/replaying_runner.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace slimelab::host::web {
namespace {

constexpr double kSecondsAtOnce = 0.05, kSecondsAfterStop = 0.3;

}  // namespace

ReplayingRunner::ReplayingRunner(const Call& call, Rule rule)
    : rule_(rule),
      spec_{.label = "",
            .scanner = call.fields.at("keys").value("scanner", kAuto),
            .device = call.fields.at("keys").value("device", kAuto)},
      capacity_{.cores = call.fields.at("threads"),
                .pace = Pace(call.fields.value("pace", kBrowserPace)),
                .has_given_up_gpu = !call.fields.contains("gpu")},
      learnt_pace_(capacity_.pace) {
  if (spec_.scanner != kAuto && linked_catalog().find(spec_.scanner, kCpu) == nullptr)
    throw BadInputAt({.key = "scanner"}, "the page has no scanner " + in_quotes(spec_.scanner));
  if (spec_.device != kAuto && spec_.device != kCpu &&
      (capacity_.has_given_up_gpu || linked_catalog().on(spec_.device).empty()))
    throw BadInputAt({.key = "device"}, "this browser has no device " + in_quotes(spec_.device));
}

bool ReplayingRunner::take_back(const Call& call) {
  was_stopped_ = call.fields.at("stopped");
  std::string_view bytes = call.bytes;
  for (const Json& done : call.fields.at("done")) {
    const std::vector<Hit> hits = items_in<Hit>(bytes.substr(0, done.at("size")));
    bytes.remove_prefix(done.at("size"));
    if (job_ && done.at("job") == jobs_begun_)
      job_->take_back({done.at("first"), done.at("count")}, hits, done.at("seconds"));
  }
  return !job_ || was_stopped_ || is_behind_ || job_->is_all_back() ||
         (job_->has_hits() && since_start_.seconds() > 8 * seconds_to_catch_up_);
}

Reply ReplayingRunner::hand_out(const Call& call) {
  Job& job = job_.value();
  Json batches = Json::array();
  while (!is_behind_ && batches.size() < call.fields.at(job.is_on_gpu() ? "freeOnGpu" : "free")) {
    const std::optional<Batch> batch = job.hand_out();
    if (!batch) break;
    batches.push_back({{"job", jobs_begun_},
                       {"first", batch->first},
                       {"count", batch->count},
                       {"threshold", job.threshold()}});
  }
  return {{{"batches", batches}, {"isBehind", is_behind_}, {"isOnGpu", job.is_on_gpu()}},
          job.ticket()};
}

std::vector<Stage> ReplayingRunner::stages() const {
  return mapped(scans_, [](const Scan& scan) {
    const size_t jobs = scan.plan.queries.size();
    return Stage{scan.plan.queries[0].query.anchors(),
                 scan.plan.seconds * std::min(scan.jobs_done + 1, jobs) / jobs};
  });
}

bool ReplayingRunner::takes_as_best_effort(Query query) const try {
  query.seeds = query.seeds.under(rule_);
  ScannerSpec spec = spec_;
  spec.is_best_effort = true;
  return ScannerSelector(linked_catalog(), spec, capacity_).pick(query).queries[0].plan.parts > 0;
} catch (const Declined&) {
  return false;
} catch (const Unavailable&) {  // the scanner that the keys name is an exact one
  return false;
}

void ReplayingRunner::hunt(bool may_turn_exact) {
  hunts_ = spec_.is_best_effort = true;
  spec_.may_turn_exact = may_turn_exact;
}

bool ReplayingRunner::turn_exact() {
  spec_.is_best_effort = !spec_.may_turn_exact;
  return spec_.may_turn_exact;
}

void ReplayingRunner::start(TopK* top, bool needs_hits) {
  top_ = top;
  needs_hits_ = needs_hits;
  next_scan_ = next_cost_ = 0;
  spec_.is_best_effort = hunts_;
  since_start_.restart();
}

ScanPlan ReplayingRunner::plan(Query query) const try {
  query.seeds = query.seeds.under(rule_);
  return ScannerSelector(linked_catalog(), spec_, capacity_).pick(query);
} catch (const Declined& reason) {
  throw BadInputAt({.key = spec_.scanner == kAuto ? "" : "scanner"},
                   fmt::format("{} cannot search for this: {}",
                               spec_.scanner == kAuto ? "the page" : spec_.scanner, reason.what()));
}

double ReplayingRunner::cost(const Query& query) {
  if (next_cost_ == costs_.size()) {
    try {
      costs_.push_back(plan(query).seconds);
    } catch (const BadInput&) {
      costs_.push_back(INFINITY);
    }
  }
  return costs_[next_cost_++];
}

void ReplayingRunner::scan(const Query& query, const HitSink& sink) {
  if (next_scan_ == scans_.size()) {
    if (was_stopped_) throw OutOfTime();
    scans_.push_back({plan(query)});
  }
  Scan& scan = scans_[next_scan_++];
  may_have_repeats_ = may_have_repeats_ || sink.keeps_all;
  if (top_ != nullptr) top_->offer(scan.leaders);
  if (std::vector<Hit> again = scan.hits; !again.empty()) sink.take(again);
  if (scan.jobs_done == scan.plan.queries.size()) return;

  HitSink keeping = sink;
  if (needs_hits_)
    keeping.take = [&](std::span<Hit> hits) {
      scan.hits.insert(scan.hits.end(), hits.begin(), hits.end());
      sink.take(hits);
    };
  try {
    go_on(scan, keeping);
  } catch (const std::exception&) {  // the sink has had enough, or the time is up
    if (job_) end_job(scan);
    throw;
  }
  if (top_ != nullptr) scan.leaders = top_->rows();
  if (scan.jobs_done < scan.plan.queries.size()) throw NotYet();
}

/// For as long as there is something to do, but not for so long that Stop would have to wait.
void ReplayingRunner::go_on(Scan& scan, const HitSink& sink) {
  seconds_to_catch_up_ = since_start_.seconds();
  const double most_seconds =
      was_stopped_ ? kSecondsAfterStop : std::max(kSecondsAtOnce, 8 * seconds_to_catch_up_);
  while (scan.jobs_done < scan.plan.queries.size()) {
    if (!job_) {
      job_.emplace(scan.plan, scan.plan.queries[scan.jobs_done], capacity_, rejected_);
      ++jobs_begun_;
    }
    do {
      is_behind_ = job_->feed(sink);
      verify();
    } while (is_behind_ && since_start_.seconds() < seconds_to_catch_up_ + most_seconds);
    if (is_behind_ || !job_->is_all_back()) {
      if (was_stopped_) throw OutOfTime();
      return;
    }
    end_job(scan);
    verify();
  }
}

void ReplayingRunner::end_job(Scan& scan) {
  Job& job = job_.value();
  job.finish(learnt_pace_);
  if (!is_best_effort()) scan.scanned += job.scanned();
  ++scan.jobs_done;
  job_.reset();
}

void ReplayingRunner::heed_stop() {
  if (was_stopped_ && since_start_.seconds() > seconds_to_catch_up_ + kSecondsAfterStop)
    throw OutOfTime();
}

void ReplayingRunner::verify(const Answer* answer) {
  if (Tasks tasks; answer != nullptr && may_have_repeats_)
    reject_repeats(answer->rows(), tasks, rejected_, {});
  if (rejected_.count != 0)
    throw ScannerError(fmt::format(
        "{} is wrong: it {}", scans_.back().plan.config.plugin->info.name, rejected_.first_cause));
}

std::vector<double> ReplayingRunner::scanned() const {
  return mapped(scans_, &Scan::scanned);
}

}  // namespace slimelab::host::web
