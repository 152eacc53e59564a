// The results of 32 tests as a word, at one instruction each.
#pragma once

#include <cstdint>

namespace slimelab::cuda {

/// A word that is put together from its bits. Integer logic can take only half of what a
/// multiprocessor issues, so the bits are added up in floats, by units that would be idle.
class WordBuilder {
 public:
  /// `if (condition) half += 2^(bit % 16)`, spelt in PTX so that it is one predicated addition.
  __device__ void set_if(bool condition, uint32_t bit) {
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.f32 %0, %0, %2; }"
        : "+f"(halves_[bit / 16])
        : "r"(uint32_t{condition}), "f"(static_cast<float>(1U << bit % 16)));
  }

  __device__ uint32_t word() const {
    return __byte_perm(__float_as_uint(halves_[0]), __float_as_uint(halves_[1]), kLowBytesOfBoth);
  }

 private:
  /// From 2^23 on, a float's last bit is worth 1. So the low bits of the float 2^23 + n are n.
  static constexpr float kEmptyHalf = 0x1p23F;

  /// Each digit picks a byte: 0 and 1 are the first float's lowest, 4 and 5 the second's.
  static constexpr uint32_t kLowBytesOfBoth = 0x5410;

  float halves_[2] = {kEmptyHalf, kEmptyHalf};
};

}  // namespace slimelab::cuda
