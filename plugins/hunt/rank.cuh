// Counts even cells on the GPU. A block takes an anchor, with the table in shared memory, and each
// thread offers the richest of its roots.
#pragma once

#include "hunt/device.hpp"
#include "slimelab/parity/roots.hpp"

namespace slimelab::hunt {

using parity::Counts;
using parity::kMostCounted;
using parity::kWords;
using parity::Reading;

inline constexpr uint32_t kRankThreads = 256, kMostClasses = 1 << 21;

/// The words of one thread, which lie kRankThreads apart in the table.
inline constexpr uint32_t kOwnWords = 4;
using Bits = Words<kOwnWords>;

struct ClassWriter {
  Class* classes;  ///< room for kMostClasses
  unsigned long long* counter;
};

__global__ void __launch_bounds__(kRankThreads, 3)
    rank_anchors(const uint32_t* parities, View<Cell> cells, View<Anchor> anchors, uint32_t least,
                 uint32_t most, ClassWriter out) {
  __shared__ uint32_t table[2 * kWords];
  __shared__ Reading readings[kMostCounted];
  __shared__ uint32_t offers[kRankThreads], offered;
  for (uint32_t i = threadIdx.x; i < 2 * kWords; i += kRankThreads) table[i] = parities[i];

  for (uint32_t index = blockIdx.x; index < anchors.size; index += gridDim.x) {
    const Anchor anchor = anchors[index];
    __syncthreads();
    if (threadIdx.x == 0) offered = 0;
    if (threadIdx.x < cells.size)
      readings[threadIdx.x] = parity::reading_of(cells[threadIdx.x], anchor.x, anchor.z);
    __syncthreads();
    uint32_t own = 0;  // its count, above its root
    for (uint32_t first = threadIdx.x; first < kWords; first += kRankThreads * kOwnWords) {
      const Counts<Bits> counts(cells.size, [&](uint32_t cell, Bits& bits) {
        const Reading reading = readings[cell];
        for (uint32_t i = 0; i < kOwnWords; ++i) {
          const uint32_t word = table[first + reading.step + i * kRankThreads];
          bits.words[i] = __funnelshift_r(word, word, reading.rotation) ^ reading.flipped;
        }
      });
      counts.for_each_reaching(least, [&](uint32_t word, uint32_t above, uint32_t count) {
        own = std::max(own, count * comb::kRoots + first + word * kRankThreads + above);
      });
    }
    if (own != 0) offers[atomicAdd(&offered, 1)] = own;
    __syncthreads();
    if (own == 0) continue;
    uint32_t richer = 0;
    for (uint32_t i = 0; i < offered; ++i) richer += offers[i] > own ? 1 : 0;
    if (richer >= most) continue;
    if (const uint64_t slot = atomicAdd(out.counter, 1ULL); slot < kMostClasses)
      out.classes[slot] = {anchor, own % comb::kRoots, own / comb::kRoots};
  }
}

}  // namespace slimelab::hunt
