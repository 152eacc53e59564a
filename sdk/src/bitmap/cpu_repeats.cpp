// Each vector lane draws one word, a bit at a time, so no bit ever moves between lanes.
//
// A lane first works out what each of its 32 classes has in common. After that a
// draw is an add, a xor, a multiply-add and a compare, and it settles two chunks: of two repeats
// that are neighbours along x, only the one with the even draw can be slime.
#include "slimelab/bitmap/cpu_repeats.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bitmap/cpu_repeats.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "slimelab/simd/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::bitmap::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace simd::HWY_NAMESPACE;

constexpr size_t kMostLanes = 16;
static_assert(hn::MaxLanes(Tag()) <= kMostLanes);

constexpr uint32_t kSignBit = 1U << 31;

/// `value` comes plus 2^31, as most targets compare only signed numbers.
HWY_INLINE hn::Mask<Tag> is_at_most(Vector value, uint32_t limit) {
  const hn::RebindToSigned<Tag> as_signed;
  const auto beyond = hn::BitCast(as_signed, all(limit + 1 + kSignBit));
  return hn::RebindMask(Tag(), hn::Lt(hn::BitCast(as_signed, value), beyond));
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET <= HWY_AVX3

/// The words whose bits are is_set(dx, dz). Rows are shifted in, last first, so that only four bits
/// are needed as constants.
template <class IsSet>
HWY_INLINE Vector words_of(IsSet is_set) {
  Vector word = hn::Zero(Tag());
  HWY_UNROLL(8)
  for (uint32_t done = 0; done < kWordHeight; ++done) {
    const uint32_t dz = kWordHeight - 1 - done;
    word = hn::ShiftLeft<kWordWidth>(word);
    HWY_UNROLL(4)
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      word = hn::IfThenElse(is_set(dx, dz), hn::Or(word, all(1U << dx)), word);
    }
  }
  return word;
}

#else  // A mask is a vector of ones here. An average with it shifts a bit in at the top of 16.

template <class IsSet>
HWY_INLINE Vector words_of(IsSet is_set) {
  const hn::Repartition<uint16_t, Tag> halves;
  const auto ones = [&](uint32_t dx, uint32_t dz) {
    return hn::BitCast(halves, hn::VecFromMask(Tag(), is_set(dx, dz)));
  };
  auto north = hn::Zero(halves);
  auto south = north;
  HWY_UNROLL(4)
  for (uint32_t dz = 0; dz < kBlockSide; ++dz) {
    HWY_UNROLL(4)
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      north = hn::AverageRound(north, ones(dx, dz));
      south = hn::AverageRound(south, ones(dx, dz + kBlockSide));
    }
  }
  return hn::BitCast(Tag(), hn::OddEven(south, north));
}

#endif

/// The halves of the lifted terms of a word's rows, laid out for vectors to load them.
struct Rows {
  uint32_t lower[kWordHeight], upper[kWordHeight];

  void set(int64_t z) {
    for (uint32_t dz = 0; dz < kWordHeight; ++dz) {
      lower[dz] = lower_bits(lifted_row(z + dz));
      upper[dz] = bitmap::upper(lifted_row(z + dz));
    }
  }
};

/// `term` for a vector of columns, plus `row`.
HWY_INLINE Vector sum_of(const uint32_t& term, uint32_t row) {
  return hn::Add(hn::Load(Tag(), &term), all(row));
}

/// The classes of one vector of words, by bit.
struct Classes {
  /// The upper half of the column's term plus the carry. It is that of the repeat with the even
  /// draw, which differs between the even and the odd rows of repeats.
  HWY_ALIGN uint32_t column[2][kWordBits][kMostLanes];
  HWY_ALIGN uint32_t offset[kWordBits][kMostLanes];
  HWY_ALIGN uint32_t odd[kMostLanes];  ///< the bits whose draw is odd in the first repeat
};

HWY_NOINLINE void find_classes(const RepeatColumns& columns, uint32_t column, const Rows& rows,
                               Classes& classes) {
  const Tag tag;
  const Salt salt = columns.salt;
  Vector parities = hn::Zero(tag);
  for (size_t bit = kWordBits; bit-- > 0;) {
    const size_t dx = bit % kWordWidth;
    const size_t dz = bit / kWordWidth;
    const Vector sum = sum_of(columns.lower[dx][column], rows.lower[dz]);
    const Vector carry = hn::ShiftRight<kLift>(sum);
    const Vector first = hn::Add(hn::Load(tag, &columns.upper[0][dx][column]), carry);
    const Vector second = hn::Add(hn::Load(tag, &columns.upper[1][dx][column]), carry);
    const Vector low = value_from_low(sum, salt);
    // Only the draw's lowest two bits are needed, and the multiplier is 1 modulo 4.
    const Vector state = hn::Add(first, all(rows.upper[dz]));
    const Vector draw = hn::Add(low, hn::Xor(state, all(upper_scramble(salt))));
    const Vector offset = hn::Mul(hn::Sub(low, hn::And(draw, all(1))), all(kOneFifth));
    const auto odd = hn::TestBit(draw, all(2));
    hn::Store(hn::IfThenElse(odd, second, first), tag, classes.column[0][bit]);
    hn::Store(hn::IfThenElse(odd, first, second), tag, classes.column[1][bit]);
    hn::Store(hn::Add(offset, all(kSignBit)), tag, classes.offset[bit]);
    parities = hn::Add(hn::Add(parities, parities), hn::IfThenElseZero(odd, all(1)));
  }
  hn::Store(parities, tag, classes.odd);
}

/// A vector of words of one layer.
HWY_INLINE Vector draw_layer(const Classes& classes, uint32_t repeat_z, const Rows& rows,
                             Salt salt) {
  const auto& columns = classes.column[repeat_z % 2];
  return words_of([&](uint32_t dx, uint32_t dz) {
    const uint32_t bit = dz * kWordWidth + dx;
    const Vector state = sum_of(columns[bit][0], rows.upper[dz]);
    const Vector product =
        hn::Mul(hn::Xor(state, all(upper_scramble(salt))), all(kFifthOfMultiplier));
    return is_at_most(hn::Add(product, hn::Load(Tag(), classes.offset[bit])), kLargestFifth);
  });
}

void draw_repeats(const RepeatColumns& columns, int64_t z, uint32_t repeats_down, uint32_t* words,
                  size_t sheet_step) {
  const Tag tag;
  const Salt salt = columns.salt;
  Rows rows[kMostRepeats];
  for (uint32_t j = 0; j < repeats_down; ++j) rows[j].set(z + j * kPeriod);
  Classes classes;
  for (uint32_t column = 0; column < columns.count; column += hn::Lanes(tag)) {
    find_classes(columns, column, rows[0], classes);
    Vector odd = hn::Load(tag, classes.odd);
    for (uint32_t j = 0; j < repeats_down; ++j) {
      const Vector layer = draw_layer(classes, j, rows[j], salt);
      hn::Store(hn::AndNot(odd, layer), tag, words + 2 * j * sheet_step + column);
      hn::Store(hn::And(odd, layer), tag, words + (2 * j + 1) * sheet_step + column);
      odd = hn::Not(odd);
    }
  }
}

}  // namespace slimelab::bitmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::bitmap {

RepeatColumns::RepeatColumns(const Tile& tile, const Seeds& seeds)
    : count(tile.pitch()), salt(Salt::of(seeds.rule().salt)) {
  for (uint32_t column = 0; column < count; ++column) {
    const int64_t seed = seeds[tile.seed_index(column)];
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const int64_t x = tile.x.at(0, tile.offset_of(column) + dx);
      lower[dx][column] = lower_bits(lifted_column(seed, x));
      upper[0][dx][column] = bitmap::upper(lifted_column(seed, x));
      upper[1][dx][column] = bitmap::upper(lifted_column(seed, x + kPeriod));
    }
  }
}

HWY_EXPORT(draw_repeats);

void draw_repeats(const RepeatColumns& columns, int64_t z, uint32_t repeats_down, uint32_t* words,
                  size_t sheet_step) {
  HWY_DYNAMIC_DISPATCH(draw_repeats)(columns, z, repeats_down, words, sheet_step);
}

}  // namespace slimelab::bitmap
#endif
