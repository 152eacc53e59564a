// The repeats of one class on the CPU. The lanes are the repeats of a row that are worth a visit.
// Compiled once for each vector target.
#if defined(SLIMELAB_SIEVE_REPEATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIMELAB_SIEVE_REPEATS_INL
#undef SLIMELAB_SIEVE_REPEATS_INL
#else
#define SLIMELAB_SIEVE_REPEATS_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "sieve/pattern.hpp"
#include "sieve/quorum.hpp"
#include "sieve/repeats.hpp"
#include "slimelab/simd/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::sieve::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace simd::HWY_NAMESPACE;

constexpr Tag kTag;
constexpr uint32_t kMostLanes = 16;
static_assert(hn::MaxLanes(kTag) <= kMostLanes);

template <int kBits>
HWY_INLINE Vector shift_signed(Vector value) {
  return hn::BitCast(kTag, hn::ShiftRight<kBits>(hn::BitCast(hn::RebindToSigned<Tag>(), value)));
}

/// column_term() in each lane.
HWY_INLINE Vector column_terms(Vector x) {
  return hn::Add(shift_signed<kPeriodBits>(hn::Mul(hn::Mul(x, x), all(kXSquared))),
                 shift_signed<kPeriodBits>(hn::Mul(x, all(kXLinear))));
}

/// row_term() in each lane.
HWY_INLINE Vector row_terms(Vector z) {
  return hn::Add(hn::Mul(shift_signed<kPeriodBits>(hn::Mul(z, z)), all(kZSquared)),
                 shift_signed<kPeriodBits>(hn::Mul(z, all(kZLinear))));
}

/// Calls visit(lane) for each lane of the mask that is set.
template <class Visit>
HWY_INLINE void for_each_lane(hn::Mask<Tag> mask, Visit visit) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(kTag, mask, bytes);
  for (uint32_t bits = bytes[0] | bytes[1] << 8; bits != 0; bits &= bits - 1) {
    visit(lowest_bit(bits));
  }
}

/// One quick cell's terms in all repeats of a class.
struct QuickTerms {
  alignas(64) uint32_t columns[2][kMostLanes];  ///< the even repeats, and the odd
  alignas(64) uint32_t rows[2 * kMostLanes];
  uint32_t addend;

  HWY_INLINE void compute(int64_t seed, uint32_t x, uint32_t z, Salt salt) {
    const Shared shared(seed, x, z, salt);
    addend = shared.addend;
    for (uint32_t half = 0; half < 2; ++half) {
      for (uint32_t first = 0; first < kMostLanes; first += hn::Lanes(kTag)) {
        const Vector moves = hn::ShiftLeft<kPeriodBits>(hn::Iota(kTag, first));
        const Vector xs = hn::Add(all(x + half * kPeriod), hn::Add(moves, moves));
        const Vector zs = hn::Add(all(z + half * kMostLanes * kPeriod), moves);
        hn::Store(hn::Add(column_terms(xs), all(shared.offset)), kTag, &columns[half][first]);
        hn::Store(row_terms(zs), kTag, &rows[half * kMostLanes + first]);
      }
    }
  }

  /// quick_value() for the repeats of row j, from lane `first` on.
  HWY_INLINE Vector values(uint32_t odd, uint32_t first, uint32_t j, Vector scramble) const {
    const Vector h = hn::Add(hn::Load(kTag, &columns[odd][first]), all(rows[j]));
    return hn::Add(hn::Mul(hn::Xor(h, scramble), all(kQuickMultiplier)), all(addend));
  }
};

/// The repeats of a class that are worth a visit. Bit j of word i stands for the one of row j in
/// the columns 2 i and 2 i + 1.
using Repeats = Words<kMostLanes>;

HWY_INLINE Repeats all_repeats(const Class& found) {
  const uint32_t in_even_column = 0x55555555U << found.parity;
  Repeats repeats;
  for (uint32_t i = 0; i < kMostLanes; ++i) {
    const uint32_t bits = (2 * i < found.columns ? in_even_column : 0) |
                          (2 * i + 1 < found.columns ? ~in_even_column : 0);
    repeats.words[i] = bits & ((1U << found.rows) - 1);
  }
  return repeats;
}

/// Those in which a cell's first draw is a multiple of five.
HWY_INLINE Repeats slime_repeats(const Class& found, uint32_t x, uint32_t z, Salt salt) {
  QuickTerms terms;
  terms.compute(found.seed, x, z, salt);
  const Vector scramble = all(salt.scramble >> kPeriodBits);
  Repeats repeats{};
  for (uint32_t first = 0; 2 * first < found.columns; first += hn::Lanes(kTag)) {
    Vector slime = hn::Zero(kTag);
    Vector bit = all(1);
    for (uint32_t j = 0; j < found.rows; ++j, bit = hn::Add(bit, bit)) {
      const Vector values = terms.values((j + found.parity) % 2, first, j, scramble);
      slime = hn::IfThenElse(hn::Lt(values, all(kQuickLimit + 1)), hn::Or(slime, bit), slime);
    }
    hn::StoreU(slime, kTag, repeats.words + first);
  }
  return repeats;
}

/// Tests one even cell after another in all repeats, until none is left.
HWY_INLINE void visit_repeats(const Class& found, const Quorum& quorum, const Judge& judge,
                              Tally& tally) {
  uint32_t even = quorum.even_cells(found);
  Survivors survivors(all_repeats(found), std::popcount(even) - quorum.least);
  for (; even != 0; even &= even - 1) {
    const Offset cell = quorum.from_anchor(quorum.cells[lowest_bit(even)]);
    survivors.test(slime_repeats(found, found.x + cell.dx, found.z + cell.dz, quorum.salt));
    if (!survivors.alive().any()) return;
  }
  for (uint32_t i = 0; i < kMostLanes; ++i) {
    for (uint32_t rows = survivors.alive()[i]; rows != 0; rows &= rows - 1) {
      const uint32_t j = lowest_bit(rows);
      found.verify(2 * i + (j + found.parity) % 2, j, judge, tally);
    }
  }
}

/// Gives every repeat the quick test of an exact pattern.
HWY_INLINE void visit_repeats(const Class& found, const Pattern& pattern, const Matcher& matcher,
                              Tally& tally) {
  QuickTerms terms[kQuickCells];
  for (uint32_t c = 0; c < kQuickCells; ++c) {
    const Offset cell = pattern.quick_cell(c);
    terms[c].compute(found.seed, found.x + cell.dx, found.z + cell.dz, pattern.salt);
  }
  const Vector scramble = all(pattern.salt.scramble >> kPeriodBits);
  for (uint32_t odd = 0; odd < 2; ++odd) {
    const uint32_t lanes = (found.columns + 1 - odd) / 2;
    for (uint32_t first = 0; first < lanes; first += hn::Lanes(kTag)) {
      Vector passed = hn::Zero(kTag);  // a bit for each row
      for (uint32_t j = (odd + found.parity) % 2; j < found.rows; j += 2) {
        Vector worst = terms[0].values(odd, first, j, scramble);
        for (uint32_t c = 1; c < kQuickCells; ++c) {
          worst = hn::Max(worst, terms[c].values(odd, first, j, scramble));
        }
        passed =
            hn::IfThenElse(hn::Gt(worst, all(kQuickLimit)), passed, hn::Or(passed, all(1U << j)));
      }
      alignas(64) uint32_t rows[kMostLanes];
      hn::Store(passed, kTag, rows);
      const auto any = hn::And(hn::Gt(passed, hn::Zero(kTag)), hn::FirstN(kTag, lanes - first));
      for_each_lane(any, [&](uint32_t lane) {
        for (uint32_t bits = rows[lane]; bits != 0; bits &= bits - 1) {
          found.verify(2 * (first + lane) + odd, lowest_bit(bits), matcher, tally);
        }
      });
    }
  }
}

}  // namespace slimelab::sieve::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
