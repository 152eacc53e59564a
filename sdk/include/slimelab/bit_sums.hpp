// Bit-sliced sums: a counter for each bit of some words. *Plane* p holds bit p of all the counters,
// so adding a word takes a few logic instructions, however wide it is.
//
//   BitSums<uint64_t, 8> sums;   // 64 counters up to 255; there are five planes at least
//   auto read = [&](uint32_t i, uint64_t& bits) { bits = words[i]; };
//   sums.add(0, count, read);
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"

namespace slimelab {

/// `Bits` has the bitwise operators. Vectors pass by reference, as this is compiled for any CPU and
/// inlined into code for one kind.
template <class Bits, uint32_t kPlanes>
class BitSums {
 public:
  Bits planes[kPlanes] = {};  ///< the lowest first

  /// Adds what read(i, bits) gives, for each i from `first` up to `end`.
  template <class Read>
  [[gnu::always_inline]] SLIMELAB_HD void add(uint32_t first, uint32_t end, Read& read) {
    for (Bits carry; first + 16 <= end; first += 16) {
      add_tree<4>(first, read, carry);
      carry_into<4>(carry);
    }
    for (Bits bits; first < end; ++first) {
      read(first, bits);
      carry_into<0>(bits);
    }
  }

 private:
  /// Adds 2^kPlane items by a tree of full adders, which leaves a carry for that plane.
  template <uint32_t kPlane, class Read>
  [[gnu::always_inline]] SLIMELAB_HD void add_tree(uint32_t first, Read& read, Bits& carry) {
    if constexpr (kPlane == 0) {
      read(first, carry);
    } else {
      Bits a;
      Bits b;
      add_tree<kPlane - 1>(first, read, a);
      add_tree<kPlane - 1>(first + (1 << (kPlane - 1)), read, b);
      Bits& plane = planes[kPlane - 1];
      carry = (a & b) | (plane & (a | b));
      plane = plane ^ a ^ b;
    }
  }

  template <uint32_t kPlane>
  [[gnu::always_inline]] SLIMELAB_HD void carry_into(const Bits& carry) {
    if constexpr (kPlane + 1 < kPlanes) carry_into<kPlane + 1>(planes[kPlane] & carry);
    planes[kPlane] = planes[kPlane] ^ carry;
  }
};

}  // namespace slimelab
