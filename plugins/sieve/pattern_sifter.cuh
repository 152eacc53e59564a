// Sifts for an exact pattern on the GPU. One load and one logic instruction test a cell in 32
// classes. Those that pass wait in a queue until there is one for every two lanes to visit.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sieve/kernel.cuh"
#include "sieve/visit.hpp"

namespace slimelab::sieve {

class PatternSifter {
 public:
  struct Cells {
    Pattern pattern;
    Matcher matcher;
    uint32_t first_offset;
    uint32_t other_offsets[Pattern::kMostOthers]{};

    Cells(const Pattern& its_pattern, const Matcher& its_matcher)
        : pattern(its_pattern), matcher(its_matcher), first_offset(byte_offset(pattern.first)) {
      std::ranges::transform(pattern.others, other_offsets, byte_offset);
    }
  };

  /// Classes are visited this many at a time, which shares out the cost of setting up a visit.
  static constexpr uint32_t kBatch = kWarpSize / 2;

  /// A class that has passed the sieve, by its place in the patch.
  struct Waiting {
    uint16_t line;
    uint8_t row, bit_and_parity;
  };
  using Workspace = Waiting[kBatch + kWarpSize];

  __device__ PatternSifter(const Cells& cells, const Sweep& sweep, Workspace& queue,
                           cuda::ThreadSink& sink)
      : cells_(cells), sweep_(sweep), queue_(queue), sink_(sink) {}

  __device__ void sift(uint32_t line) {
    const uint32_t* first = sweep_.words_at(line, cells_.first_offset);
    uint32_t parities[kWordsPerLane];
    uint32_t agree[kWordsPerLane];
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      parities[i] = first[i * kWarpSize];
      agree[i] = ~0U;
    }
#pragma unroll
    for (uint32_t group = 0; group < Pattern::kMostOthers; group += kGroup) {
      if (group == cells_.pattern.other_count) break;
      uint32_t any = 0;
#pragma unroll
      for (uint32_t i = 0; i < kWordsPerLane; ++i) {
#pragma unroll
        for (uint32_t cell = group; cell < group + kGroup; ++cell) {
          const uint32_t* words = sweep_.words_at(line, cells_.other_offsets[cell]);
          agree[i] &= ~(parities[i] ^ words[i * kWarpSize]);
        }
        any |= agree[i];
      }
      if (!__any_sync(kWholeWarp, any != 0)) return;
    }
#pragma unroll 1
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      take_classes(line, i * kWarpSize + threadIdx.x, agree[0], first[i * kWarpSize]);
#pragma unroll
      for (uint32_t j = 1; j < kWordsPerLane; ++j) agree[j - 1] = agree[j];  // stays in registers
    }
  }

  __device__ void finish() {
    if (waiting_ > 0) visit_last(waiting_);
  }

 private:
  /// Takes the classes whose bits are set. Each lane brings the word of a row.
  __device__ void take_classes(uint32_t line, uint32_t row, uint32_t classes, uint32_t parities) {
    classes &= sweep_.inside(line, row);
    if (sweep_.has_few_repeats())
      return sweep_.verify_all(line, row, classes, parities, cells_.matcher, sink_);

    for (cuda::Vote vote(classes != 0); vote.any(); vote = cuda::Vote(classes != 0)) {
      if (classes != 0) {
        const uint32_t bit = lowest_bit(classes);
        queue_[waiting_ + vote.rank()] = {static_cast<uint16_t>(line), static_cast<uint8_t>(row),
                                          static_cast<uint8_t>(2 * bit + (parities >> bit & 1))};
        classes &= classes - 1;
      }
      waiting_ += vote.count();
      while (waiting_ >= kBatch) visit_last(kBatch);
    }
  }

  /// Visits the last classes of the queue, a batch at most. The fewer, the more lanes each gets.
  __device__ void visit_last(uint32_t count) {
    const uint32_t lanes_each = kWarpSize >> (32 - __clz(count - 1));
    const uint32_t own = threadIdx.x / lanes_each;
    waiting_ -= count;
    __syncwarp();
    if (own < count) {
      const auto [line, row, bit_and_parity] = queue_[waiting_ + own];
      const Class found =
          sweep_.class_at(line, row, bit_and_parity / 2, bit_and_parity % 2 == 0 ? 0 : ~0U);
      Share(found, threadIdx.x % lanes_each, lanes_each)
          .visit(cells_.pattern, cells_.matcher, sink_);
    }
    __syncwarp();
  }

  const Cells& cells_;
  const Sweep& sweep_;
  Waiting* queue_;
  cuda::ThreadSink& sink_;
  uint32_t waiting_ = 0;
};

}  // namespace slimelab::sieve
