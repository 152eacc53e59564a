// The kernels that take a list of roots to hits.
//
// A warp solves one root at a time, with the sieve's table in shared memory and a ladder of stems
// in each lane. Roots cluster in a few classes, which is why they come from a list: it spreads them
// over all warps.
#pragma once

#include "slimelab/cuda/thread_sink.cuh"
#include "solver/piece.hpp"

namespace slimelab::solver {

constexpr uint32_t kLanes = 32;
constexpr uint32_t kWholeWarp = ~0U;
constexpr uint32_t kSolveThreads = 512;
constexpr uint32_t kSolveWarps = kSolveThreads / kLanes;
static_assert(Sieve::kLadders == kLanes && kMostTerms <= kLanes);

__device__ inline uint32_t lane() {
  return threadIdx.x % kLanes;
}

__device__ inline uint32_t warp() {
  return threadIdx.x / kLanes;
}

/// Shares out the roots, each `copies` times, and calls visit(root, copy) for this worker's share.
template <class Visit>
__device__ void share_out(View<Root> roots, uint32_t copies, uint32_t worker, uint32_t workers,
                          Visit visit) {
  for (uint32_t item = 0, copy = worker;; copy += workers) {
    item += copy / copies;
    copy %= copies;
    if (item >= roots.size) return;
    visit(roots[item], copy);
  }
}

/// Calls visit(root's low bits, x, z) for this worker's share of the roots at all their repeats.
template <class Visit>
__device__ void for_each_anchor(View<Root> roots, const Piece& piece, uint32_t worker,
                                uint32_t workers, Visit visit) {
  const uint32_t repeats = piece.x.repeats * piece.z.repeats;
  share_out(roots, repeats, worker, workers, [&](const Root& root, uint32_t repeat) {
    const int64_t x = piece.x.at(root.x, repeat % piece.x.repeats);
    const int64_t z = piece.z.at(root.z, repeat / piece.x.repeats);
    if (x < piece.x.end && z < piece.z.end) visit(root.low, x, z);
  });
}

/// Copies the sieve's table into shared memory.
__device__ inline Sieve in_shared_memory(const Sieve& sieve) {
  __shared__ uint64_t masks[Sieve::kSize];
  for (uint32_t i = threadIdx.x; i < Sieve::kSize; i += blockDim.x) masks[i] = sieve.masks[i];
  __syncthreads();
  return {masks};
}

/// Each lane works out one term.
__device__ inline View<Term> place_terms(Term* terms, const Search& search, uint32_t root,
                                         int64_t x, int64_t z) {
  __syncwarp();
  if (lane() < search.term_count()) {
    terms[lane()] = term_of(root, search.pattern.offset(lane(), x, z));
  }
  __syncwarp();
  return {terms, search.term_count()};
}

/// Finishes a rough middle from each lane that has one. The few that lead to hits lead to very
/// many, so the warp shares out those.
__device__ inline void finish_by_warp(const Search& search, uint32_t root, bool has_rough,
                                      uint32_t rough, View<Term> terms, int64_t x, int64_t z,
                                      cuda::ThreadSink& sink) {
  const bool suits = has_rough && suits_all(terms, rough);
  if (!search.method.many_tops) {
    if (suits) search.finish(root, rough, terms, x, z, sink);
    return;
  }
  for (uint32_t lanes = __ballot_sync(kWholeWarp, suits); lanes != 0; lanes &= lanes - 1) {
    const uint32_t chosen = __shfl_sync(kWholeWarp, rough, __ffs(lanes) - 1);
    search.finish(root, chosen, terms, x, z, sink, {lane(), kLanes});
  }
}

/// With few seeds in the ranges, a thread tries all that end in a root.
__global__ void __launch_bounds__(kSolveThreads)
    walk_roots(Search search, Sieve /*sieve*/, View<Root> roots, Piece piece, cuda::HitWriter out) {
  cuda::ThreadSink sink(out);
  for_each_anchor(roots, piece, blockIdx.x * kSolveThreads + threadIdx.x, gridDim.x * kSolveThreads,
                  [&](uint32_t root, int64_t x, int64_t z) { search.walk(root, x, z, sink); });
  sink.finish();
}

/// The branches of a stem that all cells allow. It looks at four cells between tests for none.
__device__ inline uint64_t sift(const Sieve& sieve, View<Term> terms, uint32_t stem) {
  const Term pivot = terms[0];
  uint64_t branches = ~uint64_t{0};
  uint32_t i = 1;
  for (; i + 4 <= terms.size && branches != 0; i += 4) {
    for (uint32_t j = 0; j < 4; ++j) branches &= sieve.branches(pivot, terms[i + j], stem);
  }
#pragma unroll 1
  for (; i < terms.size && branches != 0; ++i) branches &= sieve.branches(pivot, terms[i], stem);
  return branches;
}

/// Solves each root at each anchor on its own.
__global__ void __launch_bounds__(kSolveThreads, 2)
    solve_apart(Search search, Sieve table, View<Root> roots, Piece piece, cuda::HitWriter out) {
  __shared__ Term all_terms[kSolveWarps][kMostTerms];
  const Sieve sieve = in_shared_memory(table);
  const auto solve = [&](uint32_t root, int64_t x, int64_t z) {
    cuda::ThreadSink sink(out);
    const View<Term> terms = place_terms(all_terms[warp()], search, root, x, z);
#pragma unroll 1
    for (uint32_t step = 0; step < Sieve::kSteps; ++step) {
      const uint32_t stem = Sieve::stem(lane(), step);
      for (uint64_t left = sift(sieve, terms, stem); __any_sync(kWholeWarp, left != 0);) {
        const bool has_rough = left != 0;
        const uint32_t rough = has_rough ? take_bit(left) * Sieve::kStems + stem : 0;
        finish_by_warp(search, root, has_rough, rough, terms, x, z, sink);
      }
    }
    sink.finish();
  };
  for_each_anchor(roots, piece, warp() * gridDim.x + blockIdx.x, gridDim.x * kSolveWarps, solve);
}

}  // namespace slimelab::solver
