// The threads of a worker. Each has a scanner instance of its own, and takes batches of parts from
// one queue.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "base/stopwatch.hpp"
#include "plugin/library.hpp"
#include "plugin/messages.hpp"
#include "workers/gpu_driver.hpp"

namespace slimelab::host {

/// Runs while at least one thread is inside the plugin. Waiting for the host does not count.
class BusyClock {
 public:
  void enter() {
    const std::scoped_lock lock(mutex_);
    if (inside_++ == 0) stretch_.restart();
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    wall_ += stretch_.seconds();
    stretch_.restart();
    --inside_;
  }

  bool is_running() {
    const std::scoped_lock lock(mutex_);
    return inside_ > 0;
  }

  void add_device_time(double seconds) {
    const std::scoped_lock lock(mutex_);
    device_ += seconds;
  }

  void reset() {
    const std::scoped_lock lock(mutex_);
    wall_ = device_ = 0;
  }

  void write_to(BatchResult& result) {
    const std::scoped_lock lock(mutex_);
    result.wall = wall_;
    result.device = device_;
  }

 private:
  std::mutex mutex_;
  int inside_ = 0;
  Stopwatch stretch_;
  double wall_ = 0, device_ = 0;
};

/// The part that stands at `index` among `sample` evenly spread ones.
uint64_t sampled_part(uint64_t index, uint64_t sample, uint64_t parts);

class ScanThreads {
 public:
  /// `send` is called from every thread.
  ScanThreads(const Library& library, OptionValues options, uint32_t threads, uint32_t device_index,
              std::function<void(Reply)> send);
  ~ScanThreads();

  /// Readies as many threads as there is work for, and returns their number. Batches then count
  /// through the sample of the query's `parts`.
  uint32_t prepare(Prepare asked, uint64_t parts);

  void enqueue(Batch batch);
  void raise_threshold(int32_t threshold) { threshold_ = threshold; }

  /// Whether a part is running.
  bool is_busy() const;

  /// Says that time has passed, and returns a part that has now run longer than `limit` seconds.
  std::optional<uint64_t> overdue_part(double seconds_passed, double limit);

 private:
  static constexpr uint64_t kNoPart = UINT64_MAX;

  struct Slot {
    std::atomic<uint64_t> part = kNoPart;  ///< while it is inside the plugin
    std::atomic<double> seconds_in_part = 0;
    std::thread thread;
  };
  class BatchListener;

  void work(Slot& slot, uint32_t index);
  void run_batch(Slot& slot, Instance& instance, Batch batch);

  const Library& library_;
  OptionValues options_;
  uint32_t threads_, device_index_;
  std::function<void(Reply)> send_;

  Query query_;
  CountBy count_by_ = CountBy::kNothing;
  std::optional<uint32_t> first_core_;
  uint64_t parts_ = 0, sample_ = 0;
  std::atomic<int32_t> threshold_ = 0;
  BusyClock clock_;
  std::optional<GpuMonitor> monitor_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> queue_;
  uint64_t generation_ = 0;  ///< of the query
  uint32_t active_ = 0, unprepared_ = 0;
  std::exception_ptr prepare_error_;
  std::atomic<bool> stopping_ = false;
  std::list<Slot> slots_;
};

}  // namespace slimelab::host
