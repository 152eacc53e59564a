// Sifts for an exact pattern on the GPU. One load and one logic instruction test a cell in 32
// classes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sieve/class_queue.cuh"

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

  using Workspace = ClassQueue::Room;

  __device__ PatternSifter(const Cells& cells, const Sweep& sweep, Workspace& room,
                           cuda::ThreadSink& sink)
      : cells_(cells), sweep_(sweep), queue_(sweep, room), sink_(sink) {}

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
    queue_.finish(*this);
  }

  __device__ void visit(const Share& share) const {
    share.visit(cells_.pattern, cells_.matcher, sink_);
  }

 private:
  /// Takes the classes whose bits are set. Each lane brings the word of a row.
  __device__ void take_classes(uint32_t line, uint32_t row, uint32_t classes, uint32_t parities) {
    classes &= sweep_.inside(line, row);
    if (sweep_.has_few_repeats())
      return sweep_.verify_all(line, row, classes, parities, cells_.matcher, sink_);
    queue_.add(line, row, classes, parities, *this);
  }

  const Cells& cells_;
  const Sweep& sweep_;
  ClassQueue queue_;
  cuda::ThreadSink& sink_;
};

}  // namespace slimelab::sieve
