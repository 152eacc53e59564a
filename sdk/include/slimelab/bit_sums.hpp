// Bit-sliced sums: a counter for each bit of some words. *Plane* p holds bit p of all the counters,
// so adding a word takes a few logic instructions, however wide it is.
//
//   BitSums<uint64_t, 8> sums;   // 64 counters up to 255; there are five planes at least
//   auto read = [&](uint32_t i, uint64_t& bits) { bits = words[i]; };
//   sums.add(0, count, read);
#pragma once

#include <cstdint>
#include <functional>

#include "slimelab/rule.hpp"

namespace slimelab {

/// Some words as one value, where there are no vectors.
template <uint32_t kSize>
struct Words {
  uint32_t words[kSize];

  SLIMELAB_HD uint32_t operator[](uint32_t index) const { return words[index]; }

  SLIMELAB_HD Words operator&(const Words& other) const { return with(other, std::bit_and()); }
  SLIMELAB_HD Words operator|(const Words& other) const { return with(other, std::bit_or()); }
  SLIMELAB_HD Words operator^(const Words& other) const { return with(other, std::bit_xor()); }
  SLIMELAB_HD Words operator~() const {
    return with(*this, [](uint32_t word, uint32_t /*same*/) { return ~word; });
  }

  SLIMELAB_HD bool any() const {
    uint32_t all = 0;
    for (const uint32_t word : words) all |= word;
    return all != 0;
  }

 private:
  template <class Operator>
  SLIMELAB_HD Words with(const Words& other, Operator apply) const {
    Words result;
    for (uint32_t i = 0; i < kSize; ++i) result.words[i] = apply(words[i], other[i]);
    return result;
  }
};

/// `Bits` has the bitwise operators. Vectors pass by reference, as this is compiled for any CPU and
/// inlined into code for one kind.
template <class Bits, uint32_t kPlanes>
class BitSums {
 public:
  Bits planes[kPlanes] = {};  ///< the lowest first

  /// Adds what read(i, bits) gives, for each i from `first` up to `end`.
  template <class Read>
  [[gnu::always_inline]] SLIMELAB_HD void add(uint32_t first, uint32_t end, Read& read) {
    while (first + 16 <= end) add_some<4>(first, read);
    if (first + 8 <= end) add_some<3>(first, read);
    if (first + 4 <= end) add_some<2>(first, read);
    if (first + 2 <= end) add_some<1>(first, read);
    if (first < end) add_some<0>(first, read);
  }

  [[gnu::always_inline]] SLIMELAB_HD void add(const Bits& bits) { carry_into<0>(bits); }

  /// Sets the bits whose counters have reached `least`, which is less than 2^kPlanes.
  [[gnu::always_inline]] SLIMELAB_HD void find_reaching(uint32_t least, Bits& bits) const {
    bits = ~Bits{};
    for (uint32_t plane = 0; plane < kPlanes; ++plane)
      bits = (least >> plane & 1) != 0 ? bits & planes[plane] : bits | planes[plane];
  }

 private:
  /// Adds 2^kPlane items, and moves `first` past them.
  template <uint32_t kPlane, class Read>
  [[gnu::always_inline]] SLIMELAB_HD void add_some(uint32_t& first, Read& read) {
    Bits carry;
    add_tree<kPlane>(first, read, carry);
    carry_into<kPlane>(carry);
    first += 1 << kPlane;
  }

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
