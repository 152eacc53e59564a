// Bounds and scores by integer instructions, for cards without a fast product of bit matrices.
//
// A bit count takes as long as four logic instructions, so the aim is to do few. For a bound, a
// lane takes its own column of words, and a panel is three words of the window, one above the
// other. A full adder turns those into a word of ones and a word of twos, so two counts do for
// three. To score a word, each lane takes one of its 32 anchors, and no lane is ever idle.
#pragma once

#include <cstdint>

#include "density/cuda_bound.cuh"
#include "density/cuda_report.cuh"

namespace slimelab::density {

/// The bits that are set in three words.
__device__ inline int32_t count_bits(uint32_t a, uint32_t b, uint32_t c) {
  const uint32_t ones = a ^ b ^ c;
  const uint32_t twos = (a & b) | (c & (a | b));
  return __popc(ones) + 2 * __popc(twos);
}

struct IntegerPanels {
  /// Counts a panel for each row of a band. A mask's x and y are for a word's two blocks.
  template <bool kRepeats>
  __device__ static void add(const Strip<kRepeats>& strip, uint32_t top, uint32_t across,
                             const uint2* masks, uint32_t panel, Counts (&sums)[kBandRows]) {
    static_assert(kPanelRows == 3);
    uint32_t sheets[2][kBandRows + kPanelRows - 1];
    strip.load_column(top, across, sheets[0], sheets[1]);
    const uint2 upper = __ldg(masks + panel * kPanelRows);
    const uint2 middle = __ldg(masks + panel * kPanelRows + 1);
    const uint2 lower = __ldg(masks + panel * kPanelRows + 2);
#pragma unroll
    for (uint32_t row = 0; row < kBandRows; ++row) {
#pragma unroll
      for (uint32_t parity = 0; parity < (kRepeats ? 2 : 1); ++parity) {
        const uint32_t* words = sheets[parity] + row;
        auto& blocks = sums[row].of[parity];
        blocks[0] += count_bits(words[0] & upper.x, words[1] & middle.x, words[2] & lower.x);
        blocks[1] += count_bits(words[0] & upper.y, words[1] & middle.y, words[2] & lower.y);
      }
    }
  }
};

/// Scores the words that a bound lets pass, one at a time. A warp calls each function together.
template <bool kRepeats>
class IntegerScorer {
 public:
  __device__ IntegerScorer(const Strip<kRepeats>& strip, const ScoreStages& stages,
                           const Reporter& reporter, cuda::ThreadSink& sink)
      : strip_(strip), stages_(stages), reporter_(reporter), sink_(sink) {}

  /// Takes this lane's words of a band, as bound_band() gives them.
  __device__ void take(uint32_t top, uint32_t words, bool /*is_last*/) const {
    cuda::for_each_bit(words,
                       [&](uint32_t owner, uint32_t bit) { report(band_word(top, owner, bit)); });
  }

 private:
  __device__ void report(StripWord word) const {
    int32_t own = 0;
#pragma unroll 1
    for (uint32_t stage = stages_[0].factors.size == 0 ? 1 : 0; stage < stages_.size(); ++stage) {
      own = score(stages_[stage], word);
      if (!__any_sync(kWholeWarp, own >= reporter_.threshold)) return;
    }
    const uint32_t hit = own >= reporter_.threshold ? 1U << lane() : 0;
    reporter_.report(
        strip_, word, hit, [own](uint32_t) { return own; }, sink_);
  }

  /// The score of this lane's anchor. The lanes fetch 32 words of the window at once, and pass them
  /// round in pairs.
  __device__ int32_t score(const MaskView& planes, StripWord first) const {
    const uint2* mask = planes.masks + lane();
    int32_t sum = 0;
#pragma unroll 1
    for (uint32_t step = 0; step < planes.offsets.size; step += kWarpSize) {
      const uint32_t count = min(planes.offsets.size - step, kWarpSize);
      const uint32_t fetched = strip_.word(first, planes.offsets[step + min(lane(), count - 1)]);
#pragma unroll 1
      for (const int32_t weight : planes.factors) {
        int32_t bits = 0;
#pragma unroll 4
        for (uint32_t i = 0; i < count; i += 2, mask += kWarpSize) {
          const uint2 two = __ldg(mask);
          bits += __popc(__shfl_sync(kWholeWarp, fetched, i) & two.x) +
                  __popc(__shfl_sync(kWholeWarp, fetched, i + 1) & two.y);
        }
        sum += weight * bits;
      }
    }
    return sum;
  }

  const Strip<kRepeats>& strip_;
  const ScoreStages& stages_;
  const Reporter& reporter_;
  cuda::ThreadSink& sink_;
};

}  // namespace slimelab::density
