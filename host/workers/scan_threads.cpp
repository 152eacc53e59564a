#include "workers/scan_threads.hpp"

#include <fmt/format.h>

#include <cmath>

#include "os/system.hpp"
#include "query/counts.hpp"

namespace slimelab::host {

uint64_t sampled_part(uint64_t index, uint64_t sample, uint64_t parts) {
  if (sample == parts) return index;
  return static_cast<uint64_t>((2 * __int128{index} + 1) * parts / (2 * __int128{sample}));
}

/// Gathers what the parts of a batch report, and sends the hits on in pieces.
class ScanThreads::BatchListener : public PartListener {
 public:
  BatchListener(ScanThreads& owner, Slot& slot, Batch batch) : owner_(owner), slot_(slot) {
    result.batch = batch;
  }

  BatchResult result;

  /// The clocks run between these two.
  void enter() {
    result.cpu -= thread_cpu_seconds();
    inside_.restart();
    owner_.clock_.enter();
  }
  void leave() {
    owner_.clock_.leave();
    result.busy += inside_.seconds();
    result.cpu += thread_cpu_seconds();
  }

  void hits(std::span<const Hit> hits) override {
    if (count_by() != CountBy::kNothing) {
      for (const Hit& hit : hits) count_under(count_key(count_by(), hit), 1);
      return;
    }
    if (hits.size() == 1) {  // as most scanners on a CPU report them
      hits_.push_back(hits[0]);
      return send_if_full();
    }
    while (!hits.empty()) {
      const auto some = hits.first(std::min(hits.size(), kHitsInMessage - hits_.size()));
      hits = hits.subspan(some.size());
      hits_.insert(hits_.end(), some.begin(), some.end());
      send_if_full();
    }
  }
  void count(uint64_t number) override { result.counted += number; }
  CountBy count_by() const override { return owner_.count_by_; }
  void count_under(int64_t key, uint64_t number) override {
    counts_[key] += number;
    send_if_full();
  }
  void device_time(double seconds) override { owner_.clock_.add_device_time(seconds); }
  void figure(const char* name, double value, bool is_sum) override {
    if (std::isfinite(value)) merge(result.figures, name, {value, is_sum});
  }

  void send_all() {
    for (const auto& [key, number] : std::exchange(counts_, {}))
      hits_.push_back(as_hit(key, number));
    if (hits_.empty()) return;
    result.listed += hits_.size();
    owner_.send_(BatchHits{result.batch.first, PackedHits(hits_)});
    hits_.clear();
  }

 private:
  static constexpr size_t kHitsInMessage = 1 << 14;

  void send_if_full() {
    if (hits_.size() + counts_.size() < kHitsInMessage) return;
    const uint64_t part = slot_.part.exchange(kNoPart);
    leave();
    send_all();
    enter();
    slot_.part = part;
  }

  ScanThreads& owner_;
  Slot& slot_;
  std::vector<Hit> hits_;
  CountsByKey counts_;
  Stopwatch inside_;
};

ScanThreads::ScanThreads(const Library& library, OptionValues options, uint32_t threads,
                         uint32_t device_index, std::function<void(Reply)> send)
    : library_(library),
      options_(std::move(options)),
      threads_(threads),
      device_index_(device_index),
      send_(std::move(send)) {
  if (library.info().kind().has_nvidia_driver)
    monitor_.emplace([this] { return clock_.is_running(); });
}

ScanThreads::~ScanThreads() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (Slot& slot : slots_) {
    if (slot.thread.joinable()) slot.thread.join();
  }
}

uint32_t ScanThreads::prepare(Prepare asked, uint64_t parts) {
  std::unique_lock lock(mutex_);
  query_ = std::move(asked.query);
  count_by_ = asked.count_by;
  first_core_ = asked.first_core;
  parts_ = parts;
  sample_ = asked.sample;
  threshold_ = query_.stencil().threshold;
  clock_.reset();
  ++generation_;
  active_ = unprepared_ = static_cast<uint32_t>(std::clamp<uint64_t>(sample_, 1, threads_));
  for (auto index = static_cast<uint32_t>(slots_.size()); index < active_; ++index) {
    Slot& slot = slots_.emplace_back();
    slot.thread = std::thread([this, &slot, index] { work(slot, index); });
  }
  changed_.notify_all();
  changed_.wait(lock, [this] { return unprepared_ == 0; });
  if (prepare_error_) std::rethrow_exception(prepare_error_);
  return active_;
}

void ScanThreads::enqueue(Batch batch) {
  const std::scoped_lock lock(mutex_);
  queue_.push_back(batch);
  changed_.notify_all();
}

bool ScanThreads::is_busy() const {
  return std::ranges::any_of(slots_, [](const Slot& slot) { return slot.part != kNoPart; });
}

std::optional<uint64_t> ScanThreads::overdue_part(double seconds_passed, double limit) {
  for (Slot& slot : slots_) {
    const uint64_t part = slot.part;
    if (part != kNoPart && (slot.seconds_in_part += seconds_passed) > limit) return part;
  }
  return std::nullopt;
}

void ScanThreads::work(Slot& slot, uint32_t index) {
  std::optional<Instance> instance;
  uint64_t prepared = 0;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] {
      return stopping_ || (index < active_ && (prepared != generation_ || !queue_.empty()));
    });
    if (stopping_) return;
    if (prepared != generation_) {
      prepared = generation_;
      try {
        if (!instance) instance.emplace(library_, options_, device_index_);
        instance->prepare(query_);
      } catch (const std::exception&) {
        prepare_error_ = std::current_exception();
      }
      --unprepared_;
      changed_.notify_all();
      continue;
    }
    const Batch batch = queue_.front();
    queue_.pop_front();
    lock.unlock();
    if (first_core_) move_to_core(*first_core_ + index);
    try {
      run_batch(slot, *instance, batch);
    } catch (const std::exception& error) {
      const uint64_t part = slot.part.exchange(kNoPart);
      return send_(Failure{fmt::format("{} (in part {})", error.what(), part)});
    }
    lock.lock();
  }
}

void ScanThreads::run_batch(Slot& slot, Instance& instance, Batch batch) {
  std::vector<int32_t> thresholds;
  for (const Stencil& stencil : query_.stencils) thresholds.push_back(stencil.threshold);
  BatchListener listener(*this, slot, batch);

  const Stopwatch watch;
  listener.enter();
  for (uint64_t index = batch.first; index < batch.first + batch.count; ++index) {
    if (stopping_) return;
    const uint64_t part = sampled_part(index, sample_, parts_);
    thresholds[0] = threshold_;
    slot.seconds_in_part.store(0, std::memory_order_relaxed);
    slot.part.store(part, std::memory_order_relaxed);
    instance.run(part, thresholds, listener);
  }
  listener.leave();
  slot.part = kNoPart;
  listener.result.seconds = watch.seconds();

  listener.send_all();
  clock_.write_to(listener.result);
  if (monitor_) listener.result.gpu = monitor_->take_state();
  send_(listener.result);
}

}  // namespace slimelab::host
