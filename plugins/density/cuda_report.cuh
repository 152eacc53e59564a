// From the anchors that reach the threshold in the bitmap to hits. A warp calls all this together.
#pragma once

#include <cstdint>

#include "density/cuda_product.cuh"
#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/cuda/refinements.cuh"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/redraw.hpp"

namespace slimelab::density {

struct Reporter {
  View<SeedRun> seeds;
  cuda::StencilView stencil;
  int32_t threshold;
  Salt salt;

  /// Reports the anchors of a lane's word that are set in `hits`, with score_of(bit). Scores that
  /// come from first draws alone are judged again.
  template <bool kFirstDraws, class ScoreOf>
  __device__ void report(const Strip<kFirstDraws>& strip, StripWord word, uint32_t hits,
                         ScoreOf score_of, cuda::ThreadSink& sink) const {
    if (stencil.refinements.size != 0) hits = wanted(strip, word, hits);
    if (!__any_sync(kWholeWarp, hits != 0)) return;
    const Anchors anchors = strip.anchors(word);
    hits &= anchors.bits;
    if (!kFirstDraws && sink.count_only()) return sink.count(__popc(hits));
    const int64_t seed = seed_at(seeds, anchors.seed_index);
    for (; __any_sync(kWholeWarp, hits != 0); hits &= hits - 1) {
      const uint32_t bit = (__ffs(hits) - 1) % kWordBits;
      Hit hit = anchors.hit(seed, bit, score_of(bit));
      if (kFirstDraws) hit.score = judge_each(__ballot_sync(kWholeWarp, hits != 0), hit);
      if (hits != 0 && hit.score >= threshold) sink.hit(seed, hit.x, hit.z, hit.score);
    }
  }

 private:
  /// Those of this lane's hits at which a refinement reaches the threshold too.
  template <bool kRepeats>
  __device__ uint32_t wanted(const Strip<kRepeats>& strip, StripWord word, uint32_t hits) const {
    const auto packed = __builtin_bit_cast(uint32_t, word);
    cuda::for_each_bit(hits, [&](uint32_t owner, uint32_t bit) {
      const auto its_word = __builtin_bit_cast(StripWord, __shfl_sync(kWholeWarp, packed, owner));
      const BestRefinement best = stencil.best_refinement([&](const Cell& cell) {
        const Place place = place_of(cell, bit);
        return (strip.word(its_word, {place.column, place.row}) >> place.bit & 1) != 0;
      });
      if (best.score < threshold && lane() == owner) hits ^= 1U << bit;
    });
    return hits;
  }

  /// Gives each of `lanes` the exact score of its hit, or INT32_MIN if the redraw pass owns it.
  /// The lanes share out the cells of one hit after another.
  __device__ int32_t judge_each(uint32_t lanes, const Hit& hit) const {
    const View<Cell> cells = stencil.cells;
    const uint32_t first = cells.size * lane() / kWarpSize;
    const View<Cell> share{cells.data + first, cells.size * (lane() + 1) / kWarpSize - first};
    int32_t own = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const uint32_t owner = __ffs(lanes) - 1;
      const Judgement judged =
          judge(share, __shfl_sync(kWholeWarp, hit.seed, owner),
                __shfl_sync(kWholeWarp, hit.x, owner), __shfl_sync(kWholeWarp, hit.z, owner), salt);
      const int32_t score = cuda::warp_sum(judged.score);
      const bool is_helped = __any_sync(kWholeWarp, judged.helping_cell >= 0);
      if (lane() == owner) own = is_helped ? INT32_MIN : score;
    }
    return own;
  }
};

}  // namespace slimelab::density
