// The workers of one scanner, and the scheduler that hands them parts as they become free.
#pragma once

#include <boost/icl/interval_set.hpp>
#include <memory>
#include <span>
#include <vector>

#include "experiment/experiment.hpp"
#include "plugin/catalog.hpp"
#include "workers/cluster.hpp"

namespace slimelab::host {

using PartSet =
    boost::icl::interval_set<uint64_t, std::less, boost::icl::right_open_interval<uint64_t>>;

inline PartSet::interval_type parts_of(Batch batch) {
  return {batch.first, batch.first + batch.count};
}

/// A plugin with values for its options.
struct ScannerConfig {
  const Plugin* plugin;
  OptionValues options;

  bool operator==(const ScannerConfig&) const = default;
};

class ScanListener {
 public:
  virtual ~ScanListener() = default;

  /// Hits, unchecked, of the batch that starts at part `batch`. That batch may never finish.
  virtual void hits(uint64_t batch, std::span<const Hit> hits) = 0;

  /// The report's wall and device time are those of the slowest worker so far.
  virtual void finished(const BatchResult& report) = 0;

  /// Called at least ten times a second. Returns the threshold that parts should now use.
  virtual int32_t tick() = 0;
};

/// After an exception a team is of no more use, as its workers may be dead or still busy.
class PartScheduler {
 public:
  /// Starts a worker for the CPU, one for each GPU, or one on each rank of `cluster`.
  PartScheduler(const ScannerConfig& config, const Resources& resources, Catalog& catalog,
                Cluster* cluster);

  const std::string& hash() const { return hash_; }
  const std::string& hardware() const { return hardware_; }

  /// Readies the workers to run `sample` of the query's `parts`, and returns their threads in all.
  uint32_t prepare(const Query& query, uint64_t parts, uint64_t sample);

  void scan(PartSet todo, ScanListener& listener);

 private:
  struct Member {
    std::unique_ptr<WorkerConnection> link;
    uint32_t lanes = 0, batches = 0;
    uint64_t batch_size = 1;
  };

  void hand_out(PartSet& todo, uint64_t& unassigned);
  void finish_batch(Member& member, const BatchResult& report) const;

  std::vector<Member> members_;
  double time_limit_;
  uint32_t lanes_ = 0;
  int32_t threshold_ = 0, highest_score_ = 0;
  std::string hash_, hardware_;
};

}  // namespace slimelab::host
