// The parity of first draws (see slimelab/parity.hpp), for 32 chunks of one seed at a time:
//
//   const ParityTable table(salt);
//   const uint32_t odd = Line(table, x).word(seed + z_term(z), salt);
//
// Parity depends on the low 18 bits of the state: say l (12 bits) and h (6 more). It is bit 5 of
//
//   k + A (h xor (C >> 12)),   where k = (A (l xor (C mod 2^12)) + 11) >> 12.
//
// A step of 2^12 along x keeps l, and adds the slope of F to h. The slope m is odd, and modulo 64
// it depends only on x mod 16. So the chunks x, x + 2^12, x + 2 * 2^12, ... read off a ring of 64
// bits that depends only on m and k, starting at bit h / m. Half a turn inverts the ring, so one
// word holds it, and all rings together take 2 KB.
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"

namespace slimelab::parity {

/// A move this long, along x or z, inverts the parity.
inline constexpr uint32_t kPeriodBits = 17, kPeriod = 1 << kPeriodBits;

/// The distance along x between the chunks of a word.
inline constexpr uint32_t kStrideBits = 12, kStride = 1 << kStrideBits;

/// k is computed in the top 6 bits of a word. Its highest bit, which only inverts, is then a sign.
inline constexpr uint32_t kTop = 26;
inline constexpr auto kTopMultiplier = static_cast<uint32_t>(kMultiplier << (kTop - kStrideBits));
inline constexpr auto kTopIncrement = static_cast<uint32_t>(kIncrement << (kTop - kStrideBits));

/// The rings of one slope.
struct alignas(128) Rings {
  uint32_t by_k[32];
};

SLIMELAB_HD constexpr uint32_t slope_at(uint32_t x) {
  return 2 * kXSquared * x + kXLinear;
}

struct ParityTable {
  static constexpr uint32_t kSlopes = 16;
  Rings by_x[kSlopes]{};

  constexpr explicit ParityTable(Salt salt = {}) {
    for (uint32_t x = 0; x < kSlopes; ++x) {
      for (uint32_t k = 0; k < 32; ++k) {
        for (uint32_t bit = 0; bit < 32; ++bit) {
          const uint64_t h = bit * slope_at(x) ^ salt.scramble >> kStrideBits;
          by_x[x].by_k[k] |= static_cast<uint32_t>((k + kMultiplier * h) >> 5 & 1) << bit;
        }
      }
    }
  }
};

/// On the GPU this says that no kernel writes there, so that the load can be made early.
SLIMELAB_HD inline uint32_t read_only(const uint32_t* word) {
#ifdef __CUDA_ARCH__
  return __ldg(word);
#else
  return *word;
#endif
}

/// What the words of one x have in common.
struct Line {
  const uint32_t* rings;
  uint32_t term;        ///< F(x)
  uint32_t reciprocal;  ///< of the slope, modulo 64

  SLIMELAB_HD Line(const ParityTable& table, uint32_t x)
      : rings(table.by_x[x % ParityTable::kSlopes].by_k),
        term(x_term(x)),
        reciprocal(slope_at(x) * (2 - slope_at(x) * slope_at(x))) {}

  /// Bit j is the parity of the chunk at x + j kStride. `row_term` is seed + G(z).
  SLIMELAB_HD uint32_t word(uint32_t row_term, Salt salt) const {
    const uint32_t state = term + row_term;
    const uint32_t k =
        static_cast<uint32_t>(state ^ salt.scramble) % kStride * kTopMultiplier + kTopIncrement;
    const uint32_t turn = (state >> kStrideBits) * reciprocal;
    const uint32_t half = read_only(rings + (k >> kTop) % 32);
    const auto turned = static_cast<uint32_t>((uint64_t{~half} << 32 | half) >> turn % 32);
    const int32_t inverted = static_cast<int32_t>(k ^ turn << kTop) >> 31;
    return turned ^ inverted;
  }
};

}  // namespace slimelab::parity
