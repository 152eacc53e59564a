// The sieve on the GPU. A block is one warp, which sweeps a patch along x and keeps a window of
// lines of parity words in shared memory. A *sifter* finds the classes of each line that are worth
// a visit, and visits them.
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
inline constexpr uint32_t kResidentBlocks = 24;  // leaves a thread 80 registers

/// The kernel's work: `patch_count` patches for each of some seeds.
struct Launch {
  Box box;
  const ParityTable* table;
  View<SeedRun> seeds;
  Patches patches;
  uint64_t first_seed, first_patch, patch_count, units;
  uint32_t window_mask;  ///< wraps an offset in bytes around the window
};

/// The window, and room for rows past the end of a patch to read beyond it.
inline size_t shared_bytes(const Box& box) {
  return box.window() * kLineBytes + kLongestSide * kWordBytes;
}

/// Where a cell's words lie in the window, while line 0 is sifted.
inline uint32_t byte_offset(Offset cell) {
  return cell.dx * kLineBytes + cell.dz * kWordBytes;
}

/// A lane holds the rows lane, lane + 32, and so on. All lanes make every call together.
class Sweep {
 public:
  __device__ Sweep(const Launch& launch, int64_t seed, const Patch& patch, char* window)
      : launch_(launch), patch_(patch), seed_(seed), window_(window) {
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      const uint32_t z = patch.z0 + launch.box.corner.dz + i * kWarpSize + threadIdx.x;
      row_terms_[i] = static_cast<uint64_t>(seed) + z_term(z);
    }
  }

  template <class Sifter>
  __device__ void run(Sifter sifter) const {
    const uint32_t ahead = launch_.box.width - 1;
    for (uint32_t line = 0; line < patch_.lines + ahead; ++line) {
      __syncwarp();
      fill(line);
      __syncwarp();
      if (line >= ahead) sifter.sift(line - ahead);
    }
    sifter.finish();
  }

  /// This lane's first word under a cell. Its others follow at steps of kWarpSize.
  __device__ uint32_t* words_at(uint32_t line, uint32_t offset) const {
    const uint32_t byte =
        (line * kLineBytes + threadIdx.x * kWordBytes + offset) & launch_.window_mask;
    return reinterpret_cast<uint32_t*>(window_ + byte);
  }

  /// The bits of a word that are classes of the patch.
  __device__ uint32_t inside(uint32_t line, uint32_t row) const {
    return row < patch_.rows ? patch_.bits_inside(line) : 0;
  }

  __device__ Class class_at(uint32_t line, uint32_t row, uint32_t bit, uint32_t parities) const {
    return patch_.class_at(seed_, line, row, bit, parities);
  }

  __device__ bool has_few_repeats() const {
    return class_at(0, 0, 0, 0).has_few_repeats(kFewRepeats);
  }

  /// For a patch with few repeats: each lane tests all of them, in the classes of its own word.
  template <class Test>
  __device__ void verify_all(uint32_t line, uint32_t row, uint32_t classes, uint32_t parities,
                             const Test& test, cuda::ThreadSink& sink) const {
    for (; classes != 0; classes &= classes - 1)
      class_at(line, row, lowest_bit(classes), parities).verify_all(test, sink);
  }

 private:
  __device__ void fill(uint32_t line) const {
    const Line terms(*launch_.table, patch_.x0 + launch_.box.corner.dx + line);
    uint32_t* words = words_at(line, 0);
#pragma unroll
    for (uint32_t i = 0; i < kWordsPerLane; ++i)
      words[i * kWarpSize] = terms.word(row_terms_[i], launch_.box.salt);
  }

  const Launch& launch_;
  Patch patch_;
  int64_t seed_;
  char* window_;
  uint32_t row_terms_[kWordsPerLane];
};

template <class Sifter>
__global__ void __launch_bounds__(kWarpSize, kResidentBlocks)
    sweep_patches(const __grid_constant__ Launch launch,
                  const __grid_constant__ typename Sifter::Cells cells, cuda::HitWriter out) {
  extern __shared__ __align__(16) char window[];
  __shared__ typename Sifter::Workspace space;
  cuda::ThreadSink sink(out);
  for (uint64_t unit = blockIdx.x; unit < launch.units; unit += gridDim.x) {
    const int64_t seed = seed_at(launch.seeds, launch.first_seed + unit / launch.patch_count);
    const Sweep sweep(launch, seed, launch.patches[launch.first_patch + unit % launch.patch_count],
                      window);
    sweep.run(Sifter(cells, sweep, space, sink));
  }
  sink.finish();
}

}  // namespace slimelab::sieve
