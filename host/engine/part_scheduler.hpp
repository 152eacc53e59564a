// Hands the parts of a query to the workers of one scanner, as they become free.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "schedule/part_queue.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {

class ScanListener {
 public:
  virtual ~ScanListener() = default;

  /// Hits, unchecked, of the batch that starts at part `batch`. That batch may never finish.
  virtual void hits(uint64_t batch, PackedHits hits) = 0;

  /// The result's wall and device time are those of the slowest worker so far.
  virtual void finished(const BatchResult& result) = 0;

  /// Called at least ten times a second. Returns the threshold that parts should now use.
  virtual int32_t tick() = 0;

  /// Once they are up, the parts that have gone out are the last.
  virtual double seconds_left() const { return INFINITY; }
};

/// After an exception it is of no more use, as its workers may be dead or still busy.
class PartScheduler {
 public:
  /// Each worker has been sent its assignment to `library`. `context` outlives the scheduler.
  PartScheduler(std::vector<std::unique_ptr<Worker>> workers, const std::string& library,
                double time_limit, const Context& context);

  const std::string& hash() const { return hash_; }

  /// The name of each kind of device that the workers use.
  const std::vector<std::string>& hardware() const { return hardware_; }

  /// Between scans: whether every worker is still there.
  bool is_alive();

  /// Readies the workers to run a sample of the query's `parts`.
  void prepare(Prepare asked, uint64_t parts);

  /// Those of all workers that the last prepare() found work for.
  uint32_t threads() const { return threads_; }

  void scan(PartQueue queue, ScanListener& listener);

 private:
  struct Member {
    std::unique_ptr<Worker> worker;
    uint32_t threads = 0, batches = 0;
    uint64_t batch_size = 1;
    double batch_seconds = 0, silent_seconds = 0;
  };

  void count_silence(double seconds);
  void hand_out(PartQueue& queue, double seconds_left);

  std::vector<Member> members_;
  double time_limit_;
  const Context& context_;
  std::string hash_;
  std::vector<std::string> hardware_;
  uint32_t threads_ = 0;
  Stencil stencil_;  ///< with the threshold that the workers have
};

}  // namespace slimelab::host
