// Carries hits from kernels to the sink, and loses none when the buffer is full.
//
// A full buffer still counts. The launch is then repeated for slices of the hits, chosen by a hash,
// until each slice fits. The kernel needs to know nothing of this: it only has to find the same
// hits each time.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "slimelab/chance.hpp"
#include "slimelab/cuda/runtime.cuh"
#include "slimelab/prices.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::cuda {

/// What a kernel reports to. Pass it by value.
struct HitWriter {
  Hit* hits;
  unsigned long long* counter;
  uint64_t capacity;  ///< 0 if the query only counts
  uint64_t slice_mask, slice;

  /// Where hits are counted by keys, `counter` is a table. Each key from `first_key` on has
  /// `copies` places in it, so that the lanes of a warp seldom add to the same one.
  CountBy count_by = CountBy::kNothing;
  uint32_t copies = 0;
  int64_t first_key = 0;

  __device__ bool count_only() const { return capacity == 0; }

  __device__ void push(const Hit& hit) const {
    if (count_by != CountBy::kNothing) {
      const auto bin = static_cast<uint32_t>(count_key(count_by, hit) - first_key);
      atomicAdd(counter + (bin * copies + (threadIdx.x & (copies - 1))), 1ULL);
      return;
    }
    if (slice_mask != 0 && (hash(hit) & slice_mask) != slice) return;
    const uint64_t slot = atomicAdd(counter, 1ULL);
    if (slot < capacity) hits[slot] = hit;
  }

  __device__ void push(int64_t seed, int64_t x, int64_t z, int32_t score,
                       uint32_t stencil = 0) const {
    push({seed, static_cast<int32_t>(x), static_cast<int32_t>(z), score, stencil});
  }

  /// Counts hits without naming them. Only if count_only().
  __device__ void count(unsigned long long number) const { atomicAdd(counter, number); }

 private:
  __device__ static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
    return bits ^ bits >> 29;
  }

  __device__ static uint64_t hash(const Hit& hit) {
    const uint64_t place = static_cast<uint64_t>(hit.x) << 32 | static_cast<uint32_t>(hit.z);
    return mix(mix(mix(static_cast<uint64_t>(hit.seed)) + place) + hit.stencil);
  }
};

class HitBuffer {
 public:
  static Option option() {
    return Option::integer("buffer", 1 << 21, "hits that the device holds before it is drained");
  }

  static int64_t capacity(const Options& options) { return options.integer("buffer", 1, 1 << 26); }

  void prepare(const Options& options) {
    hits_.resize_to_fit(capacity(options), kFewestHits);
    counter_.resize(1);
  }

  /// Calls launch(HitWriter), which starts kernels on the default stream, as often as it takes.
  /// Their hits and their device time go to the sink. Returns the seconds of one such call.
  template <class Launch>
  double collect(Sink& sink, Launch launch) {
    const bool has_keys = sink.count_by() != CountBy::kNothing;
    const uint64_t keys = has_keys ? sink.keys().size_up_to(kMostKeys) : 0;
    return keys != 0 ? count_by_keys(sink, launch, keys) : collect_slice(sink, launch, 0, 0);
  }

 private:
  static constexpr size_t kFewestHits = 1 << 16;  // to make room for, where memory is short
  static constexpr size_t kHitsInPiece = 1 << 16;
  static constexpr uint64_t kMostKeys = 1 << 17;  // with more, the sink counts the hits

  template <class Launch>
  double count_by_keys(Sink& sink, Launch& launch, uint64_t keys) {
    const uint32_t copies = keys <= 1024 ? 32 : 1;
    table_.resize(keys * copies);
    table_.zero();
    const HitWriter writer{nullptr, table_.data(),   1,      0,
                           0,       sink.count_by(), copies, sink.keys().first};
    const double seconds = timer_.time([&] { launch(writer); });
    sink.device_time(seconds);
    int64_t place = 0;
    for (const uint64_t number : table_.download(table_.size())) {
      if (number != 0) sink.count_under(sink.keys().first + place / copies, number);
      ++place;
    }
    return seconds;
  }

  /// Collects the hits whose hash ends in the `bits` low bits of `slice`.
  template <class Launch>
  double collect_slice(Sink& sink, Launch& launch, int bits, uint64_t slice) {
    const HitWriter writer{hits_.data(), counter_.data(), sink.count_only() ? 0 : hits_.size(),
                           (uint64_t{1} << bits) - 1, slice};
    counter_.zero();
    const double seconds = timer_.time([&] { launch(writer); });
    sink.device_time(seconds);
    drain(sink, launch, bits, slice);
    return seconds;
  }

  template <class Launch>
  void drain(Sink& sink, Launch& launch, int bits, uint64_t slice) {
    const uint64_t found = counter_.download(1)[0];
    if (found == 0) return;
    if (sink.count_only()) return sink.count(found);
    if (found <= hits_.size()) return pass_on(found, sink);

    int more = 1;
    while ((found >> more) > hits_.size() * 7 / 8) ++more;
    if (bits + more > 63) throw std::runtime_error("a kernel reports one hit again and again");
    for (uint64_t next = 0; next >> more == 0; ++next) {
      collect_slice(sink, launch, bits + more, slice | next << bits);
    }
  }

  /// In pieces that stay in the host's cache.
  void pass_on(uint64_t found, Sink& sink) {
    for (uint64_t first = 0; first < found; first += piece_.size()) {
      piece_.resize(std::min<uint64_t>(found - first, kHitsInPiece));
      SLIMELAB_CUDA(cudaMemcpy(piece_.data(), hits_.data() + first, piece_.size() * sizeof(Hit),
                               cudaMemcpyDeviceToHost));
      sink.hits(piece_);
    }
  }

  std::vector<Hit> piece_;
  Buffer<Hit> hits_;
  Buffer<unsigned long long> counter_, table_;
  Timer timer_;
};

/// What a plan should add to the time of its kernels: a HitBuffer starts each part and brings the
/// hits to the host.
inline double transfer_seconds(const Query& query, uint64_t parts) {
  constexpr TransferPrices prices = kCudaSdkPrices.transfer;
  return static_cast<double>(parts) * prices.part +
         (query.count_only ? 0 : expected_hits(query) * prices.hit);
}

}  // namespace slimelab::cuda
