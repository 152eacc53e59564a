// The sieve on the GPU. A block is one warp, which sweeps a patch along x and keeps a window of
// lines of parity words in shared memory. One load and one logic instruction then test a cell in 32
// classes. Those that pass wait in a queue until there is one for every two lanes to visit.
#pragma once

#include <cstdint>

#include "sieve/patches.hpp"
#include "sieve/pattern.hpp"
#include "sieve/visit.hpp"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::sieve {

using cuda::kWarpSize;
using cuda::kWholeWarp;

inline constexpr uint32_t kWordsPerLane = 4;
inline constexpr uint32_t kLineWords = kWarpSize * kWordsPerLane;
inline constexpr uint32_t kWordBytes = sizeof(uint32_t), kLineBytes = kLineWords * kWordBytes;
inline constexpr uint32_t kFewRepeats = 16;
inline constexpr uint32_t kResidentBlocks = 24;  // leaves a thread 80 registers

/// The kernel's arguments: `patch_count` patches for each of some seeds.
struct Launch {
  Pattern pattern;
  const ParityTable* table;
  Matcher matcher;
  View<SeedRun> seeds;
  Patches patches;
  uint64_t first_seed, first_patch, patch_count, units;
  uint32_t window_mask;   ///< wraps an offset in bytes around the window
  uint32_t first_offset;  ///< of the first cell's words, while line 0 is compared
  uint32_t other_offsets[Pattern::kMostOthers];  ///< of the other cells' words
};

/// The window, and room for rows past the end of a patch to read beyond it.
inline size_t shared_bytes(const Pattern& pattern) {
  return pattern.window() * kLineBytes + kLongestSide * kWordBytes;
}

/// A class that has passed the sieve, by its place in the patch.
struct Waiting {
  uint16_t line;
  uint8_t row, bit_and_parity;
};

/// Classes are visited this many at a time, which shares out the cost of setting up a visit.
inline constexpr uint32_t kBatch = kWarpSize / 2;

/// A lane holds the rows lane, lane + 32, and so on. All lanes make every call together.
class Sweep {
 public:
  __device__ Sweep(const Launch& launch, int64_t seed, const Patch& patch, char* window,
                   Waiting* queue)
      : launch_(launch), patch_(patch), seed_(seed), window_(window), queue_(queue) {
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      const uint32_t z = patch.z0 + launch.pattern.corner.dz + i * kWarpSize + threadIdx.x;
      row_terms_[i] = static_cast<uint64_t>(seed) + z_term(z);
    }
  }

  __device__ void run(cuda::ThreadSink& sink) {
    const uint32_t ahead = launch_.pattern.width - 1;
    for (uint32_t line = 0; line < patch_.lines + ahead; ++line) {
      __syncwarp();
      fill(line);
      __syncwarp();
      if (line >= ahead) compare(line - ahead, sink);
    }
    if (waiting_ > 0) visit_last(waiting_, sink);
  }

 private:
  __device__ uint32_t* words_at(uint32_t line, uint32_t offset) const {
    const uint32_t byte =
        (line * kLineBytes + threadIdx.x * kWordBytes + offset) & launch_.window_mask;
    return reinterpret_cast<uint32_t*>(window_ + byte);
  }

  __device__ void fill(uint32_t line) const {
    const Line terms(*launch_.table, patch_.x0 + launch_.pattern.corner.dx + line);
    uint32_t* words = words_at(line, 0);
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i)
      words[i * kWarpSize] = terms.word(row_terms_[i], launch_.pattern.salt);
  }

  __device__ void compare(uint32_t line, cuda::ThreadSink& sink) {
    const uint32_t* first = words_at(line, launch_.first_offset);
    uint32_t parities[kWordsPerLane];
    uint32_t agree[kWordsPerLane];
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      parities[i] = first[i * kWarpSize];
      agree[i] = ~0U;
    }
#pragma unroll
    for (uint32_t group = 0; group < Pattern::kMostOthers; group += kGroup) {
      if (group == launch_.pattern.other_count) break;
      uint32_t any = 0;
#pragma unroll
      for (uint32_t i = 0; i < kWordsPerLane; ++i) {
#pragma unroll
        for (uint32_t cell = group; cell < group + kGroup; ++cell) {
          agree[i] &= ~(parities[i] ^ words_at(line, launch_.other_offsets[cell])[i * kWarpSize]);
        }
        any |= agree[i];
      }
      if (!__any_sync(kWholeWarp, any != 0)) return;
    }
#pragma unroll 1
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      take_classes(line, i * kWarpSize, agree[0], first[i * kWarpSize], sink);
#pragma unroll
      for (uint32_t j = 1; j < kWordsPerLane; ++j) agree[j - 1] = agree[j];  // stays in registers
    }
  }

  /// Takes the classes whose bits are set. Each lane brings the word of row first_row + lane.
  __device__ void take_classes(uint32_t line, uint32_t first_row, uint32_t classes,
                               uint32_t parities, cuda::ThreadSink& sink) {
    classes &= first_row + threadIdx.x < patch_.rows ? patch_.bits_inside(line) : 0;
    if (patch_.class_at(seed_, 0, 0, 0, 0).has_few_repeats(kFewRepeats)) {
      for (; classes != 0; classes &= classes - 1) {
        patch_.class_at(seed_, line, first_row + threadIdx.x, lowest_bit(classes), parities)
            .verify_all(launch_.matcher, sink);
      }
      return;
    }
    for (cuda::Vote vote(classes != 0); vote.any(); vote = cuda::Vote(classes != 0)) {
      if (classes != 0) {
        const uint32_t bit = lowest_bit(classes);
        queue_[waiting_ + vote.rank()] = {static_cast<uint16_t>(line),
                                          static_cast<uint8_t>(first_row + threadIdx.x),
                                          static_cast<uint8_t>(2 * bit + (parities >> bit & 1))};
        classes &= classes - 1;
      }
      waiting_ += vote.count();
      while (waiting_ >= kBatch) visit_last(kBatch, sink);
    }
  }

  /// Visits the last classes of the queue, a batch at most. The fewer, the more lanes each gets.
  __device__ void visit_last(uint32_t count, cuda::ThreadSink& sink) {
    const uint32_t lanes_each = kWarpSize >> (32 - __clz(count - 1));
    const uint32_t own = threadIdx.x / lanes_each;
    waiting_ -= count;
    __syncwarp();
    if (own < count) {
      const auto [line, row, bit_and_parity] = queue_[waiting_ + own];
      const Class found =
          patch_.class_at(seed_, line, row, bit_and_parity / 2, bit_and_parity % 2 == 0 ? 0 : ~0U);
      Share(found, threadIdx.x % lanes_each, lanes_each)
          .visit(launch_.pattern, launch_.matcher, sink);
    }
    __syncwarp();
  }

  const Launch& launch_;
  Patch patch_;
  int64_t seed_;
  char* window_;
  Waiting* queue_;
  uint32_t waiting_ = 0;
  uint32_t row_terms_[kWordsPerLane];
};

static __global__ void __launch_bounds__(kWarpSize, kResidentBlocks)
    sweep_patches(const __grid_constant__ Launch launch, cuda::HitWriter out) {
  extern __shared__ __align__(16) char window[];
  __shared__ Waiting queue[kBatch + kWarpSize];
  cuda::ThreadSink sink(out);
  for (uint64_t unit = blockIdx.x; unit < launch.units; unit += gridDim.x) {
    const int64_t seed = seed_at(launch.seeds, launch.first_seed + unit / launch.patch_count);
    Sweep(launch, seed, launch.patches[launch.first_patch + unit % launch.patch_count], window,
          queue)
        .run(sink);
  }
  sink.finish();
}

}  // namespace slimelab::sieve
