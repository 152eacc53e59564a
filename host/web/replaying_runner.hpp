// Runs a search that cannot wait. A page opened from disk has no shared memory, so a worker cannot
// block while others scan. The search therefore ends at the first scan that is not done; the page
// has that one run, and starts the search again with its hits, as `resume` does with a journal.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "search/query_runner.hpp"
#include "web/scanners.hpp"

namespace slimelab::host::web {

class ReplayingRunner : public QueryRunner {
 public:
  /// What scan() throws for a scan that is not done.
  struct Wanted {
    Job job;
    size_t most_hits;  ///< as in HitSink
  };

  /// The call has the hits of each scan so far. If it was stopped, the last may lack some.
  ReplayingRunner(const Call& call, Rule rule)
      : rule_(rule),
        scanner_(call.fields.at("keys").value("scanner", "auto")),
        threads_(call.fields.at("threads")),
        sizes_(call.fields.value("sizes", std::vector<size_t>())),
        bytes_(call.bytes),
        was_stopped_(call.fields.value("stopped", false)) {}

  double cost(const Query& query) override {
    try {
      return seconds_of(query);
    } catch (const Declined&) {
      return INFINITY;
    }
  }

  /// The same, but it throws Declined.
  double seconds_of(const Query& query) const {
    double seconds = 0;
    for (size_t i = 0; i < query.stencils.size(); ++i) seconds += job_for(query, i).seconds;
    return seconds;
  }

  void scan(const Query& query, const HitSink& sink) override {
    for (uint32_t stencil = 0; stencil < query.stencils.size(); ++stencil) {
      if (done_ == sizes_.size() && was_stopped_) throw OutOfTime();
      if (done_ == sizes_.size()) throw Wanted{job_for(query, stencil), sink.most_hits};
      std::vector<Hit> hits(sizes_[done_++] / sizeof(Hit));
      bytes_.remove_prefix(
          bytes_.copy(reinterpret_cast<char*>(hits.data()), hits.size() * sizeof(Hit)));
      for (Hit& hit : hits) hit.stencil = stencil;
      // A search raises what it takes to rank as it goes, so the highest come first.
      if (sink.threshold) std::ranges::sort(hits, std::greater(), &Hit::score);
      for (size_t first = 0, count = kFirstBlock; first < hits.size(); first += count, count *= 2)
        sink.take(std::span(hits).subspan(first, std::min(count, hits.size() - first)));
      if (done_ == sizes_.size() && was_stopped_) throw OutOfTime();
    }
  }

  /// After Stop, the hits that were gathered get a moment, the highest first.
  void heed_stop() override {
    if (was_stopped_ && age_.seconds() > 0.3) throw OutOfTime();
  }

 private:
  static constexpr size_t kFirstBlock = 256;

  Job job_for(const Query& query, size_t stencil) const {
    return plan_job({query.seeds.under(rule_), query.region, {query.stencils[stencil]}}, scanner_,
                    threads_);
  }

  Rule rule_;
  std::string scanner_;
  uint32_t threads_;
  std::vector<size_t> sizes_;
  std::string_view bytes_;
  bool was_stopped_;
  size_t done_ = 0;
  Stopwatch age_;
};

}  // namespace slimelab::host::web
