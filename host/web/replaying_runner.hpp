// Runs a search that cannot wait. A page opened from disk has no shared memory, so a worker cannot
// block while others scan. The search therefore ends where it would have to wait, and is started
// again when hits have come back. It then passes the scans that are done, and gets for each what it
// had gained from it.
#pragma once

#include <deque>

#include "answer/top_k.hpp"
#include "web/calls.hpp"
#include "web/forecast.hpp"
#include "web/job.hpp"
#include "web/scanners.hpp"

namespace slimelab::host::web {

class ReplayingRunner : public QueryRunner {
 public:
  /// What scan() throws in place of waiting.
  struct NotYet {};

  /// The call has the page's keys, its threads, its pace and any GPU.
  ReplayingRunner(const Call& call, Rule rule);

  /// Takes the batches that a call brings back. Returns whether the search should be started again.
  bool take_back(const Call& call);

  /// Batches for the workers that are free.
  Reply hand_out(const Call& call);

  /// The job that hand_out() takes them from, and the scans until now.
  const Job& job() const { return job_.value(); }
  std::vector<Stage> stages() const;

  /// Whether the page's keys name a scanner that gives a best effort.
  bool names_best_effort() const { return spec_.names_best_effort(linked_catalog()); }

  bool takes_as_best_effort(Query query) const;

  /// Makes the search a best effort, until that has run out if it `may_turn_exact`.
  void hunt(bool may_turn_exact);

  /// Call one of these before each start. The search has its gains in a ranking, which is new each
  /// time; or in an answer that lasts; or nowhere, so that it needs all hits again.
  void start_ranking(TopK& top) { start(&top, false); }
  void start_listing() { start(nullptr, false); }
  void start_afresh() { start(nullptr, true); }

  double cost(const Query& query) override;
  void scan(const Query& query, const HitSink& sink) override;
  void heed_stop() override;
  bool is_best_effort() const override { return spec_.is_best_effort; }
  bool turn_exact() override;

  /// Throws BadInput if no scanner takes the query.
  ScanPlan plan(Query query) const;

  /// Throws if a scanner has reported a false hit, or one twice. `answer` may show that.
  void verify(const Answer* answer = nullptr);

  /// As coverage_of() takes it.
  std::vector<double> scanned() const;
  const Pace& learnt_pace() const { return learnt_pace_; }

 private:
  struct Scan {
    ScanPlan plan;
    size_t jobs_done = 0;
    double scanned = 0;
    std::vector<Row> leaders{};
    std::vector<Hit> hits{};
  };

  void start(TopK* top, bool needs_hits);
  void go_on(Scan& scan, const HitSink& sink);
  void end_job(Scan& scan);

  Rule rule_;
  ScannerSpec spec_;
  Capacity capacity_;
  Pace learnt_pace_;
  RejectedHits rejected_;
  std::deque<Scan> scans_;
  std::vector<double> costs_;  ///< in the order in which they are asked
  std::optional<Job> job_;
  uint64_t jobs_begun_ = 0;
  bool hunts_ = false, was_stopped_ = false, is_behind_ = false, may_have_repeats_ = false;

  // Of the latest start.
  TopK* top_ = nullptr;
  bool needs_hits_ = false;
  size_t next_scan_ = 0, next_cost_ = 0;
  Stopwatch since_start_;
  double seconds_to_catch_up_ = 0;
};

}  // namespace slimelab::host::web
