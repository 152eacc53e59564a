// Exact scores on the tensor cores. The words that a bound lets pass wait in a queue until there
// are 16. Their windows are then the rows of products whose masks are the 32 anchors of a word.
#pragma once

#include <cstdint>

#include "density/cuda_masks.cuh"
#include "density/cuda_report.cuh"
#include "density/cuda_strip.cuh"

namespace slimelab::density {

/// A warp's shared memory.
struct Scratch {
  StripWord queue[kProductRows + kWarp];
  int32_t scores[kProductRows][kWordBits + 1];
};

template <bool kRepeats>
class Candidates {
 public:
  __device__ Candidates(const Strip<kRepeats>& strip, const MaskView& planes,
                        const Reporter& reporter, Scratch& scratch)
      : strip_(strip), planes_(planes), reporter_(reporter), scratch_(scratch) {}

  /// Takes this lane's words of a row, one for each bit of `sheets`. After the last row no word is
  /// left waiting.
  __device__ void take(uint32_t row, uint32_t sheets, bool is_last) {
    while (__any_sync(~0U, sheets != 0) || (is_last && queued_ != 0)) {
      const bool has_grown = enqueue(row, sheets);
      sheets &= sheets - 1;
      while (queued_ >= (has_grown ? kProductRows : 1)) score_queued();
    }
  }

  /// This lane's share of the hits that were only counted.
  __device__ int32_t counted() const { return counted_; }

 private:
  /// Queues the first word of each lane that has one. Returns whether any had.
  __device__ bool enqueue(uint32_t row, uint32_t sheets) {
    const uint32_t lanes = __ballot_sync(~0U, sheets != 0);
    if (sheets != 0) {
      scratch_.queue[queued_ + __popc(lanes & ((1U << lane()) - 1))] = {
          static_cast<uint16_t>(row), static_cast<uint8_t>(lane()),
          static_cast<uint8_t>(__ffs(sheets) - 1)};
    }
    queued_ += __popc(lanes);
    __syncwarp();
    return lanes != 0;
  }

  /// Takes up to 16 words from the queue, and reports their hits. A quad scores two of them, and
  /// its first two lanes report one each.
  __device__ void score_queued() {
    const uint32_t count = min(queued_, kProductRows);
    queued_ -= count;
    const uint32_t first = lane() / kQuad;
    const uint32_t second = first + kProductRows / 2;
    const auto word_in = [&](uint32_t slot) {
      return scratch_.queue[queued_ + min(slot, count - 1)];
    };

    Counts scores[kScoreProducts] = {};
    score(word_in(first), word_in(second), scores);
    const uint32_t first_hits = keep(scores, 0, scratch_.scores[first]);
    const uint32_t second_hits = keep(scores, 1, scratch_.scores[second]);
    __syncwarp();

    const uint32_t slot = lane() % kQuad == 0 ? first : second;
    uint32_t hits = slot == first ? first_hits : second_hits;
    if (lane() % kQuad >= 2 || slot >= count) hits = 0;
    if (__any_sync(~0U, hits != 0)) {
      counted_ +=
          reporter_.report<kRepeats>(strip_.anchors(word_in(slot)), hits, scratch_.scores[slot]);
    }
    __syncwarp();
  }

  /// Anchor 8p + m of a word is mask m of product p.
  __device__ void score(StripWord first, StripWord second, Counts (&scores)[kScoreProducts]) const {
    const uint2* mask = planes_.masks + lane();
    for (uint32_t step = 0; step < score_steps(strip_.window()); ++step) {
      const uint32_t index = step * kProductWords + lane() % kQuad * 2;
      const uint2 offsets{strip_.offset_in_window(index), strip_.offset_in_window(index + 1)};
      const uint2 row{strip_.word(first, offsets.x), strip_.word(first, offsets.y)};
      const uint2 later_row{strip_.word(second, offsets.x), strip_.word(second, offsets.y)};
#pragma unroll 1
      for (const int32_t weight : planes_.weights) {
#pragma unroll
        for (uint32_t p = 0; p < kScoreProducts; ++p, mask += kWarp) {
          scores[p].add(product(row, later_row, __ldg(mask), {}), weight);
        }
      }
    }
  }

  /// Stores the scores of one of a quad's two words by anchor. Returns those that are hits.
  __device__ uint32_t keep(const Counts (&scores)[kScoreProducts], uint32_t which,
                           int32_t* kept) const {
    const uint32_t shift = lane() % kQuad * 2;
    uint32_t hits = 0;
#pragma unroll
    for (uint32_t i = 0; i < 2 * kScoreProducts; ++i) {
      const uint32_t bit = i / 2 * kProductMasks + i % 2;
      const int32_t score = scores[i / 2].of[which][i % 2];
      kept[shift + bit] = score;
      if (score >= reporter_.threshold) hits |= 1U << bit;
    }
    hits <<= shift;
    hits |= __shfl_xor_sync(~0U, hits, 1);
    return hits | __shfl_xor_sync(~0U, hits, 2);
  }

  const Strip<kRepeats>& strip_;
  const MaskView& planes_;
  const Reporter& reporter_;
  Scratch& scratch_;
  uint32_t queued_ = 0;
  int32_t counted_ = 0;
};

}  // namespace slimelab::density
