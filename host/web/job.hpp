// One query on one scanner, whose parts the page's workers run.
#pragma once

#include <deque>
#include <string>

#include "schedule/hit_intake.hpp"
#include "schedule/part_queue.hpp"

namespace slimelab::host::web {

class Job {
 public:
  /// `rejected` must outlive it.
  Job(const ScanPlan& plan, const PlannedQuery& planned, const Capacity& capacity,
      RejectedHits& rejected);

  const std::string& ticket() const { return ticket_; }
  int32_t threshold() const { return threshold_; }
  double estimate() const { return seconds_; }
  bool is_on_gpu() const { return plugin_.info.kind().is_accelerator; }

  /// The next batch, unless all are out.
  std::optional<Batch> hand_out();
  void take_back(Batch batch, std::span<const Hit> hits, double seconds);

  /// Gives the sink a few of the hits that have come back. A job too short to be worth a worker
  /// runs a batch for that. Returns false if there is nothing to give.
  bool feed(const HitSink& sink);

  bool has_hits() const { return !waiting_.empty(); }
  bool is_all_back() const { return back_ == planned_.plan.parts; }

  /// Looks for hits that came twice, and tells the pace.
  void finish(Pace& pace);

  /// The anchors whose hits the sink has had, times the stencils.
  double scanned() const { return share() * anchors() * planned_.query.stencils.size(); }
  double anchors() const { return planned_.query.anchors(); }
  double share() const { return planned_.plan.parts == 0 ? 1 : fed_ / planned_.plan.parts; }
  double age() const { return age_.seconds(); }
  std::optional<double> seconds_left() const;

 private:
  struct Waiting {
    std::vector<Hit> hits;
    double parts_a_hit;
  };

  const Plugin& plugin_;
  PlannedQuery planned_;
  std::string ticket_;
  uint32_t threads_;
  double seconds_;
  bool is_short_;
  int32_t threshold_;
  PartQueue queue_;
  uint64_t batch_size_ = 1, back_ = 0;
  double fed_ = 0;   ///< parts
  double busy_ = 0;  ///< seconds
  std::deque<Waiting> waiting_;
  HitSink sink_;  ///< of the search as it runs now
  HitIntake intake_;
  Stopwatch age_;
};

}  // namespace slimelab::host::web
