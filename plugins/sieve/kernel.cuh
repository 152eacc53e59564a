// The sieve on the GPU. A block is one warp, which sweeps a patch along x and keeps a window of
// lines of parity words in shared memory. One load and one logic instruction then test a cell in 32
// classes. When a class passes, the whole warp turns to its repeats, a column to each lane.
#pragma once

#include <cstdint>

#include "sieve/patches.hpp"
#include "sieve/pattern.hpp"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::sieve {

using cuda::kWarpSize;
using cuda::kWholeWarp;

inline constexpr uint32_t kWordsPerLane = 4;
inline constexpr uint32_t kLineWords = kWarpSize * kWordsPerLane;
inline constexpr uint32_t kWordBytes = sizeof(uint32_t), kLineBytes = kLineWords * kWordBytes;
inline constexpr uint32_t kFewRepeats = 16;

static __device__ const ParityTable kTable;

/// The kernel's arguments: `patch_count` patches for each of some seeds.
struct Launch {
  Pattern pattern;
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

/// A bit for every second row from `first_row` on, set where this lane's repeat passes the quick
/// test. Lane i works out the terms of column i, which it keeps, and of row i, which it shares.
__device__ inline uint32_t quick_test(const Class& found, const Pattern& pattern,
                                      uint32_t first_row) {
  struct alignas(16) RowTerms {
    uint32_t of_cell[kQuickCells];
  };
  __shared__ RowTerms rows[kWarpSize];
  RowTerms own_row;
  uint32_t columns[kQuickCells];
  uint32_t addends[kQuickCells];
#pragma unroll
  for (uint32_t c = 0; c < kQuickCells; ++c) {
    const uint32_t x = found.x + pattern.corner.dx + pattern.quick[c].dx + threadIdx.x * kPeriod;
    const uint32_t z = found.z + pattern.corner.dz + pattern.quick[c].dz + threadIdx.x * kPeriod;
    const Shared shared(found.seed, x, z);
    columns[c] = column_term(x) + shared.offset;
    addends[c] = shared.addend;
    own_row.of_cell[c] = row_term(z);
  }
  __syncwarp();
  rows[threadIdx.x] = own_row;
  __syncwarp();

  uint32_t passed = 0;
#pragma unroll
  for (uint32_t pair = 0; pair < kMostRepeats / 2; ++pair) {
    if (pair % 4 == 0 && 2 * pair >= found.rows) break;
    const RowTerms row = rows[first_row + 2 * pair];
    uint32_t worst = 0;
#pragma unroll
    for (uint32_t c = 0; c < kQuickCells; ++c) {
      worst = std::max(worst, quick_value(columns[c] + row.of_cell[c], addends[c]));
    }
    if (worst <= kQuickLimit) passed |= 1U << pair;
  }
  return passed;
}

/// The whole warp visits the repeats of one class.
__device__ inline void visit_repeats(const Launch& launch, const Class& found,
                                     cuda::ThreadSink& sink) {
  const uint32_t first_row = (threadIdx.x + found.parity) % 2;
  uint32_t passed = quick_test(found, launch.pattern, first_row);
  passed &= threadIdx.x < found.columns ? (1U << (found.rows + 1 - first_row) / 2) - 1 : 0;
  for (; passed != 0; passed &= passed - 1) {
    found.verify(threadIdx.x, first_row + 2 * lowest_bit(passed), launch.matcher, sink);
  }
}

/// A lane holds the rows lane, lane + 32, and so on. All lanes make every call together.
class Sweep {
 public:
  __device__ Sweep(const Launch& launch, int64_t seed, const Patch& patch, char* window)
      : launch_(launch), patch_(patch), seed_(seed), window_(window) {
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      const uint32_t z = patch.z0 + launch.pattern.corner.dz + i * kWarpSize + threadIdx.x;
      row_terms_[i] = static_cast<uint64_t>(seed) + z_term(z);
    }
  }

  __device__ void run(cuda::ThreadSink& sink) const {
    const uint32_t ahead = launch_.pattern.width - 1;
    for (uint32_t line = 0; line < patch_.lines + ahead; ++line) {
      __syncwarp();
      fill(line);
      __syncwarp();
      if (line >= ahead) compare(line - ahead, sink);
    }
  }

 private:
  __device__ uint32_t* words_at(uint32_t line, uint32_t offset) const {
    const uint32_t byte =
        (line * kLineBytes + threadIdx.x * kWordBytes + offset) & launch_.window_mask;
    return reinterpret_cast<uint32_t*>(window_ + byte);
  }

  __device__ void fill(uint32_t line) const {
    const Line terms(kTable, patch_.x0 + launch_.pattern.corner.dx + line);
    uint32_t* words = words_at(line, 0);
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i) words[i * kWarpSize] = terms.word(row_terms_[i]);
  }

  __device__ void compare(uint32_t line, cuda::ThreadSink& sink) const {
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
      visit_classes(line, i * kWarpSize, agree[0], first[i * kWarpSize], sink);
#pragma unroll
      for (uint32_t j = 1; j < kWordsPerLane; ++j) agree[j - 1] = agree[j];  // stays in registers
    }
  }

  /// Visits the classes whose bits are set. Each lane brings the word of row first_row + lane.
  __device__ void visit_classes(uint32_t line, uint32_t first_row, uint32_t classes,
                                uint32_t parities, cuda::ThreadSink& sink) const {
    classes &= first_row + threadIdx.x < patch_.rows ? patch_.bits_inside(line) : 0;
    if (patch_.class_at(seed_, 0, 0, 0, 0).has_few_repeats(kFewRepeats)) {
      for (; classes != 0; classes &= classes - 1) {
        patch_.class_at(seed_, line, first_row + threadIdx.x, lowest_bit(classes), parities)
            .verify_all(launch_.matcher, sink);
      }
      return;
    }
    for (uint32_t lanes = __ballot_sync(kWholeWarp, classes != 0); lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = lowest_bit(lanes);
      const uint32_t word = __shfl_sync(kWholeWarp, parities, lane);
      for (uint32_t bits = __shfl_sync(kWholeWarp, classes, lane); bits != 0; bits &= bits - 1) {
        visit_repeats(launch_,
                      patch_.class_at(seed_, line, first_row + lane, lowest_bit(bits), word), sink);
      }
    }
  }

  const Launch& launch_;
  Patch patch_;
  int64_t seed_;
  char* window_;
  uint32_t row_terms_[kWordsPerLane];
};

static __global__ void __launch_bounds__(kWarpSize)
    sweep_patches(const __grid_constant__ Launch launch, cuda::HitWriter out) {
  extern __shared__ __align__(16) char window[];
  cuda::ThreadSink sink(out);
  for (uint64_t unit = blockIdx.x; unit < launch.units; unit += gridDim.x) {
    const int64_t seed = seed_at(launch.seeds, launch.first_seed + unit / launch.patch_count);
    Sweep(launch, seed, launch.patches[launch.first_patch + unit % launch.patch_count], window)
        .run(sink);
  }
  sink.finish();
}

}  // namespace slimelab::sieve
