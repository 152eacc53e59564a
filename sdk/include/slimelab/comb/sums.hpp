// A CombSolver's bounds for several windows of turns at once (see comb.hpp), packed in 128 bits.
#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "slimelab/comb/comb.hpp"

namespace slimelab::comb {

/// Lanes borrow from each other on the way. That cancels, as each ends within its own range.
struct alignas(16) Sums {
#ifdef __CUDACC__
  uint32_t words[4];

  SLIMELAB_HD void add(const Sums& other, int32_t times = 1) {
    for (int i = 0; i < 4; ++i) words[i] += other.words[i] * times;
  }
  SLIMELAB_HD void include(const Sums& other) {
    for (int i = 0; i < 4; ++i) words[i] |= other.words[i];
  }
#else
  using Words [[gnu::vector_size(16)]] = uint32_t;
  using Halves [[gnu::vector_size(16)]] = uint16_t;  // which any CPU can multiply
  Words words;

  void add(const Sums& other, int32_t times = 1) {
    words = Words(Halves(words) + Halves(other.words) * static_cast<uint16_t>(times));
  }
  void include(const Sums& other) {
    words |= other.words;
  }
#endif

  SLIMELAB_HD uint32_t any_word() const {
    return words[0] | words[1] | words[2] | words[3];
  }
};

/// How weights go into Sums: in 16 lanes of 8 bits or, for half the windows at a time, in 8 of 16.
/// A lane starts so low that its top bit tells whether the window's bound reaches the threshold.
struct Scale {
  uint32_t lane_bits = 8;
  int32_t unit = 1;

  SLIMELAB_HD uint32_t lanes() const { return lane_bits == 8 ? 16 : 8; }
  SLIMELAB_HD int32_t half() const { return 1 << (lane_bits - 1); }
  SLIMELAB_HD uint32_t ones() const { return lane_bits == 8 ? 0x01010101 : 0x00010001; }
  SLIMELAB_HD uint32_t top_bits() const { return ones() * half(); }

  /// Rounded up, so that a bound stays one.
  SLIMELAB_HD int32_t units(int32_t weight) const {
    return unit == 1 ? weight : (weight + (weight > 0 ? unit - 1 : 0)) / unit;
  }

  /// A bit for each lane whose top bit is set.
  SLIMELAB_HD uint32_t passing(const Sums& sums) const {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t tops = (sums.words[i] & top_bits()) >> (lane_bits - 1);
      bits |= lane_bits == 8 ? tops * 0x01020408 >> 24 << 4 * i : (tops | tops >> 15) % 4 << 2 * i;
    }
    return bits;
  }
};

/// The narrow lanes if the even cells of nearly every root fit them, and else the wide ones.
inline Scale scale_for(const Stencil& stencil, int32_t threshold) {
  Scale scale{8, 0};
  for (const Cell& cell : stencil.cells) scale.unit = std::gcd(scale.unit, cell.weight);
  const auto most_even = [&](int32_t sign, double deviations) {
    double sum = 0;
    double squares = 0;
    for (const Cell& cell : stencil.cells) {
      const double size = std::max(sign * scale.units(cell.weight), 0);
      sum += size;
      squares += size * size;
    }
    return std::min(sum, (sum + deviations * std::sqrt(squares)) / 2);
  };
  const auto fits = [&] {
    const int32_t least = scale.units(threshold);
    return most_even(+1, 8) - least < scale.half() && most_even(-1, 4) + least <= scale.half();
  };
  if (fits()) return scale;
  scale.lane_bits = 16;
  while (!fits()) scale.unit *= 2;
  return scale;
}

/// A point's *cover* has a 1 in the lane of each window in which its weight counts. A table has one
/// for each of so many slices of the circle, for positive weights and then for negative ones.
inline constexpr uint32_t kSlices = 64;
inline constexpr uint32_t kSlice = (uint64_t{1} << 32) / kSlices;

SLIMELAB_HD inline Sums cover_in_table(const Scale& scale, uint32_t index) {
  const int32_t sign = index < kSlices ? 1 : -1;
  const uint32_t lanes_in_word = scale.lanes() / 4;
  Sums cover{};
  for (uint32_t word = 0; word < 4; ++word) {
    for (uint32_t lane = 0; lane < lanes_in_word; ++lane) {
      const uint32_t first = index * kSlice + (word * lanes_in_word + lane) * kWindow;
      if (counts_within(sign, first, kSlice + kWindow + kSlip - 2))
        cover.words[word] |= 1U << lane * scale.lane_bits;
    }
  }
  return cover;
}

}  // namespace slimelab::comb
