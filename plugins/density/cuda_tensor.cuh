// Bounds and scores on the tensor cores.
//
// For a bound, one product of bit matrices counts a row of a panel for all 64 blocks across a
// strip, in both sheets of a layer. The words that pass wait in a queue until there are 16. Their
// windows are then the rows of products whose masks are the 32 anchors of a word.
#pragma once

#include <cstdint>

#include "density/cuda_bound.cuh"
#include "density/cuda_report.cuh"

namespace slimelab::density {

struct TensorPanels {
  /// Counts a panel for each row of a band.
  template <bool kRepeats>
  __device__ static void add(const Strip<kRepeats>& strip, uint32_t top, uint32_t across,
                             const uint2* masks, uint32_t panel, Counts (&sums)[kBandRows]) {
    Patch patches[kBandRows + kPanelRows - 1];
    strip.load(top, across, patches);
    masks = masks + lane() + panel * kPanelRows * kWarpSize;
#pragma unroll
    for (uint32_t dz = 0; dz < kPanelRows; ++dz) {
      const uint2 mask = __ldg(masks + dz * kWarpSize);
#pragma unroll
      for (uint32_t row = 0; row < kBandRows; ++row) {
        sums[row] = product(patches[row + dz].even, patches[row + dz].odd, mask, sums[row]);
      }
    }
  }
};

/// A way to bound a band with a small window, by the quarters of each block. Each plane is one
/// panel, of which two rows count. All masks stay in registers while the rows go by.
template <uint32_t kPlanes>
struct TensorQuarters {
 static constexpr uint32_t kResidentBlocks = 4;  // leaves a thread 128 registers


  template <bool kRepeats>
  __device__ static uint32_t passing(const Strip<kRepeats>& strip, const Bounds& bounds,
                                     uint32_t top) {
    constexpr uint32_t kRows = kSmallWindow.rows;
    Patch patches[kBandRows + kRows - 1];
    strip.load(top, 0, patches);
    uint2 masks[kQuarters][kPlanes][kRows];
#pragma unroll
    for (uint32_t i = 0; i < kQuarters * kPlanes * kRows; ++i) {
      const uint32_t quarter = i / (kPlanes * kRows), plane = i / kRows % kPlanes, dz = i % kRows;
      masks[quarter][plane][dz] = __ldg(bounds.squares[quarter].panels.masks + lane() +
                                        (plane * kPanelRows + dz) * kWarpSize);
    }
    const int32_t bias = bounds.squares[0].bias;
    const int32_t factor = bounds.squares[0].panels.factors[kPlanes - 1];

    uint32_t failed = 0;  // gathers sign bits
#pragma unroll
    for (uint32_t row = kBandRows; row-- > 0;) {
      int32_t signs[2] = {~0, ~0};  // by parity
#pragma unroll
      for (const auto& planes : masks) {
        Counts sums = Counts::all(kPlanes == 1 ? bias : 0);
#pragma unroll
        for (uint32_t i = 0; i < kPlanes * kRows; ++i) {
          if (i == kRows) sums.scale(factor, bias);
          const Patch& patch = patches[row + i % kRows];
          sums = product(patch.even, patch.odd, planes[i / kRows][i % kRows], sums);
        }
        signs[0] &= sums.of[0][0] & sums.of[0][1];
        signs[1] &= sums.of[1][0] & sums.of[1][1];
      }
      failed = __funnelshift_l(signs[0], __funnelshift_l(signs[1], failed, 1), 1);
    }
    return ~failed;
  }
};

/// A warp's shared memory.
struct Workspace {
  StripWord queue[kProductRows + kWarpSize];
  int32_t scores[kProductRows][kWordBits + 1];
};

__device__ inline Workspace& own_workspace() {
  __shared__ Workspace spaces[kSearchWarps];
  return spaces[threadIdx.x / kWarpSize];
}

template <bool kRepeats>
class TensorScorer {
 public:
  __device__ TensorScorer(const Strip<kRepeats>& strip, const ScoreStages& stages,
                          const Reporter& reporter, cuda::ThreadSink& sink)
      : strip_(strip), stages_(stages), reporter_(reporter), space_(own_workspace()), sink_(sink) {}

  /// Takes this lane's words of a band, as bound_band() gives them. After the last band no word is
  /// left waiting.
  __device__ void take(uint32_t top, uint32_t words, bool is_last) {
    while (__any_sync(kWholeWarp, words != 0) || (is_last && queued_ != 0)) {
      const bool has_grown = enqueue(top, words);
      words &= words - 1;
      while (queued_ >= (has_grown ? kProductRows : 1)) score_queued();
    }
  }

 private:
  /// Queues one word of each lane that has any. Returns whether any had.
  __device__ bool enqueue(uint32_t top, uint32_t words) {
    const cuda::Vote vote(words != 0);
    if (words != 0) space_.queue[queued_ + vote.rank()] = band_word(top, lane(), __ffs(words) - 1);
    queued_ += vote.count();
    __syncwarp();
    return vote.any();
  }

  /// Takes up to 16 words from the queue, and reports their hits. A quad scores two of them, and
  /// its first two lanes report one each.
  __device__ void score_queued() {
    const uint32_t count = min(queued_, kProductRows);
    queued_ -= count;
    const uint32_t first = lane() / kQuad;
    const uint32_t second = first + kProductRows / 2;
    const StripWord first_word = space_.queue[queued_ + min(first, count - 1)];
    const StripWord second_word = space_.queue[queued_ + min(second, count - 1)];
    __syncwarp();

    Counts scores[kScoreProducts];
#pragma unroll 1
    for (uint32_t stage = stages_[0].factors.size == 0 ? 1 : 0; stage < stages_.size(); ++stage) {
      const int32_t best = score(stages_[stage], first_word, second_word, scores);
      if (!__any_sync(kWholeWarp, best >= reporter_.threshold)) return;
    }
    const uint32_t first_hits = keep(scores, 0, space_.scores[first]);
    const uint32_t second_hits = keep(scores, 1, space_.scores[second]);
    __syncwarp();

    const bool is_first = lane() % kQuad == 0;
    const uint32_t slot = is_first ? first : second;
    const bool has_word = lane() % kQuad < 2 && slot < count;
    const uint32_t hits = is_first ? first_hits : second_hits;

    const auto score_of = [&](uint32_t bit) { return space_.scores[slot][bit]; };
    reporter_.report(strip_, is_first ? first_word : second_word, has_word ? hits : 0, score_of,
                     sink_);
  }

  /// Anchor 8p + m of a word is mask m of product p. Returns the best of this lane's scores.
  __device__ int32_t score(const MaskView& planes, StripWord first, StripWord second,
                           Counts (&scores)[kScoreProducts]) const {
#pragma unroll
    for (Counts& counts : scores) counts = {};
    const uint2* mask = planes.masks + lane();
#pragma unroll 1
    for (uint32_t step = 0; step < planes.offsets.size; step += kProductWords) {
      const uint2* offsets = &planes.offsets[step + lane() % kQuad * 2];
      const uint2 row{strip_.word(first, offsets[0]), strip_.word(first, offsets[1])};
      const uint2 later_row{strip_.word(second, offsets[0]), strip_.word(second, offsets[1])};
#pragma unroll 1
      for (const int32_t weight : planes.factors) {
#pragma unroll
        for (uint32_t p = 0; p < kScoreProducts; ++p, mask += kWarpSize) {
          scores[p].add(product(row, later_row, __ldg(mask), {}), weight);
        }
      }
    }
    int32_t best = INT32_MIN;
#pragma unroll
    for (const Counts& counts : scores) best = max(best, counts.largest());
    return best;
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
    hits |= __shfl_xor_sync(kWholeWarp, hits, 1);
    return hits | __shfl_xor_sync(kWholeWarp, hits, 2);
  }

  const Strip<kRepeats>& strip_;
  const ScoreStages& stages_;
  const Reporter& reporter_;
  Workspace& space_;
  cuda::ThreadSink& sink_;
  uint32_t queued_ = 0;
};

}  // namespace slimelab::density
