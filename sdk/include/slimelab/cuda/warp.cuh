// The threads of a warp, called its *lanes*, working together.
#pragma once

#include <cstdint>

namespace slimelab::cuda {

inline constexpr uint32_t kWarpSize = 32;

/// The mask of all lanes, for __any_sync() and its kin.
inline constexpr uint32_t kWholeWarp = ~0U;

/// This thread's index in its warp. The block's size along x must be a multiple of kWarpSize.
__device__ inline uint32_t lane() {
  return threadIdx.x % kWarpSize;
}

/// The sum over all lanes, each of which must take part.
__device__ inline int32_t warp_sum(int32_t own) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kWholeWarp, own);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    own += __shfl_xor_sync(kWholeWarp, own, distance);
  return own;
#endif
}

/// All lanes call visit(lane, bit) together, for each set bit of each lane's word.
template <class Visit>
__device__ void for_each_bit(uint32_t word, Visit visit) {
  for (uint32_t lanes = __ballot_sync(kWholeWarp, word != 0); lanes != 0; lanes &= lanes - 1) {
    const uint32_t owner = __ffs(lanes) - 1;
    for (uint32_t bits = __shfl_sync(kWholeWarp, word, owner); bits != 0; bits &= bits - 1)
      visit(owner, __ffs(bits) - 1);
  }
}

/// Which lanes say yes. It lets them append to a list without gaps or atomic operations:
///
///   const Vote vote(has_item);
///   if (has_item) list[size + vote.rank()] = item;
///   size += vote.count();
class Vote {
 public:
  /// Every lane of the warp must take part.
  __device__ explicit Vote(bool yes) : lanes_(__ballot_sync(kWholeWarp, yes)) {}

  __device__ bool any() const { return lanes_ != 0; }
  __device__ uint32_t count() const { return __popc(lanes_); }

  /// How many of the lanes before `of` said yes.
  __device__ uint32_t rank(uint32_t of = lane()) const { return __popc(lanes_ & ((1U << of) - 1)); }

 private:
  uint32_t lanes_;
};

}  // namespace slimelab::cuda
