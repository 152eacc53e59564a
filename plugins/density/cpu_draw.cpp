// Each vector lane draws one word, a bit at a time, so no bit ever moves between lanes.
//
// With repeats, a lane first works out what each of its 32 classes has in common. After that a
// draw is an add, a xor, a multiply-add and a compare, and it settles two chunks: of two repeats
// that are neighbours along x, only the one with the even draw can be slime.
#include "density/cpu_draw.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "density/cpu_draw.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::density::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kMostLanes = 16;
using Tag = hn::CappedTag<uint32_t, kMostLanes>;
using Words = hn::Vec<Tag>;

HWY_INLINE Words all(uint64_t value) {
  return hn::Set(Tag(), static_cast<uint32_t>(value));
}

/// Sets `bit` where `value` is at most `limit`. Both come plus 2^31, as most targets compare only
/// signed numbers.
HWY_INLINE Words mark(Words word, uint32_t bit, Words value, uint32_t limit) {
  const hn::RebindToSigned<Tag> as_signed;
  const auto within = hn::Lt(hn::BitCast(as_signed, value), hn::BitCast(as_signed, all(limit + 1)));
  return hn::IfThenElse(hn::RebindMask(Tag(), within), hn::Or(word, all(1U << bit)), word);
}

constexpr uint32_t kSignBit = 1U << 31;

/// The sum of the low 16 bits of the terms, with its carry in bit 16.
HWY_INLINE Words low_sum(const uint32_t* lower, uint64_t row) {
  return hn::Add(hn::Load(Tag(), lower), all(static_cast<uint32_t>(row) >> kLift));
}

/// What the state's low 16 bits add to the doubled draw, before its lowest bit is cleared.
HWY_INLINE Words low_share(Words sum) {
  const Words scrambled = hn::Xor(hn::And(sum, all(0xFFFF)), all(kLowScramble));
  const Words product = hn::Add(hn::Mul(scrambled, all(kLowMultiplier)), all(kIncrement));
  return hn::Add(hn::ShiftRight<kLift>(product), hn::Mul(scrambled, all(kUpperMultiplier)));
}

/// What the state's upper half adds to the doubled draw.
HWY_INLINE Words upper_share(Words upper_state) {
  return hn::Mul(hn::Xor(upper_state, all(kUpperScramble)), all(kMultiplier));
}

HWY_NOINLINE void draw_carefully(const Columns& columns, uint32_t first, const uint64_t* rows,
                                 uint32_t* words) {
  for (uint32_t column = first; column < first + hn::Lanes(Tag()); ++column) {
    uint64_t terms[kWordWidth];
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      terms[dx] = uint64_t{columns.upper[0][dx][column]} << 32 | columns.lower[dx][column] << kLift;
    }
    words[column] = careful_word(terms, rows);
  }
}

void draw_exact(const Columns& columns, int64_t z, uint32_t* words) {
  const Tag tag;
  uint64_t rows[kWordHeight];
  for (uint32_t dz = 0; dz < kWordHeight; ++dz) rows[dz] = lifted_row(z + dz);

  for (uint32_t column = 0; column < columns.count; column += hn::Lanes(tag)) {
    Words word = hn::Zero(tag);
    Words largest = hn::Zero(tag);
    for (uint32_t dz = kWordHeight; dz-- > 0;) {
      word = hn::ShiftLeft<kWordWidth>(word);
      HWY_UNROLL(4)
      for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
        const Words sum = low_sum(&columns.lower[dx][column], rows[dz]);
        const Words terms =
            hn::Add(hn::Load(tag, &columns.upper[0][dx][column]), all(upper(rows[dz])));
        const Words state = hn::Add(terms, hn::ShiftRight<kLift>(sum));
        const Words doubled = hn::And(hn::Add(low_share(sum), upper_share(state)), all(~1U));
        const Words tenth = hn::RotateRight<2>(hn::Mul(doubled, all(kOneFifth)));
        word = mark(word, dx, hn::Xor(tenth, all(kSignBit)), kLargestFifth / 4 + kSignBit);
        largest = hn::Max(largest, doubled);
      }
    }
    hn::Store(word, tag, words + column);
    if (!hn::AllFalse(tag, hn::Eq(hn::Max(largest, all(kFirstRedrawnDoubled)), largest))) {
      draw_carefully(columns, column, rows, words);
    }
  }
}

/// The classes of one vector of words, by bit.
struct Classes {
  /// The upper half of the column's term plus the carry. It is that of the repeat with the even
  /// draw, which differs between the even and the odd rows of repeats.
  HWY_ALIGN uint32_t column[2][kWordBits][kMostLanes];
  HWY_ALIGN uint32_t offset[kWordBits][kMostLanes];
};

/// Fills in `classes`, and returns the bits whose draw is odd in the first repeat.
HWY_INLINE Words find_classes(const Columns& columns, uint32_t column, int64_t z,
                              Classes& classes) {
  const Tag tag;
  Words parities = hn::Zero(tag);
  for (uint32_t bit = 0; bit < kWordBits; ++bit) {
    const uint32_t dx = bit % kWordWidth;
    const uint64_t row = lifted_row(z + bit / kWordWidth);
    const Words sum = low_sum(&columns.lower[dx][column], row);
    const Words carry = hn::ShiftRight<kLift>(sum);
    const Words first = hn::Add(hn::Load(tag, &columns.upper[0][dx][column]), carry);
    const Words second = hn::Add(hn::Load(tag, &columns.upper[1][dx][column]), carry);
    const Words low = low_share(sum);
    const Words draw = hn::Add(low, upper_share(hn::Add(first, all(upper(row)))));
    const Words offset = hn::Mul(hn::Sub(low, hn::And(draw, all(1))), all(kOneFifth));
    const auto odd = hn::TestBit(draw, all(2));
    hn::Store(hn::IfThenElse(odd, second, first), tag, classes.column[0][bit]);
    hn::Store(hn::IfThenElse(odd, first, second), tag, classes.column[1][bit]);
    hn::Store(hn::Add(offset, all(kSignBit)), tag, classes.offset[bit]);
    parities = hn::IfThenElse(odd, hn::Or(parities, all(1U << bit)), parities);
  }
  return parities;
}

/// The words of one layer, from the upper halves of its rows' terms.
HWY_INLINE Words draw_layer(const Classes& classes, uint32_t repeat_z, const uint32_t* rows) {
  const Tag tag;
  Words layer = hn::Zero(tag);
  for (uint32_t dz = kWordHeight; dz-- > 0;) {
    Words row = hn::Zero(tag);
    HWY_UNROLL(4)
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const uint32_t bit = dz * kWordWidth + dx;
      const Words state = hn::Add(hn::Load(tag, classes.column[repeat_z % 2][bit]), all(rows[dz]));
      const Words product = hn::Mul(hn::Xor(state, all(kUpperScramble)), all(kFifthOfMultiplier));
      const Words fifth = hn::Add(product, hn::Load(tag, classes.offset[bit]));
      row = mark(row, dx, fifth, kLargestFifth + kSignBit);
    }
    layer = hn::Or(hn::ShiftLeft<kWordWidth>(layer), row);
  }
  return layer;
}

void draw_repeats(const Columns& columns, int64_t z, uint32_t repeats_down, uint32_t* words,
                  size_t sheet_step) {
  const Tag tag;
  uint32_t rows[kMostRepeats][kWordHeight];
  for (uint32_t j = 0; j < repeats_down; ++j) {
    for (uint32_t dz = 0; dz < kWordHeight; ++dz)
      rows[j][dz] = upper(lifted_row(z + j * kPeriod + dz));
  }
  Classes classes;
  for (uint32_t column = 0; column < columns.count; column += hn::Lanes(tag)) {
    Words odd = find_classes(columns, column, z, classes);
    for (uint32_t j = 0; j < repeats_down; ++j) {
      const Words layer = draw_layer(classes, j, rows[j]);
      hn::Store(hn::AndNot(odd, layer), tag, words + 2 * j * sheet_step + column);
      hn::Store(hn::And(odd, layer), tag, words + (2 * j + 1) * sheet_step + column);
      odd = hn::Not(odd);
    }
  }
}

}  // namespace slimelab::density::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::density {

Columns::Columns(const Tile& tile, const Seeds& seeds) : count(tile.pitch()) {
  for (uint32_t column = 0; column < count; ++column) {
    const int64_t seed = seeds[tile.seed_index(column)];
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const int64_t x = tile.x.at(0, tile.offset_of(column) + dx);
      lower[dx][column] = static_cast<uint32_t>(lifted_column(seed, x)) >> kLift;
      upper[0][dx][column] = density::upper(lifted_column(seed, x));
      upper[1][dx][column] = density::upper(lifted_column(seed, x + kPeriod));
    }
  }
}

HWY_EXPORT(draw_exact);
HWY_EXPORT(draw_repeats);

void draw_exact(const Columns& columns, int64_t z, uint32_t* words) {
  HWY_DYNAMIC_DISPATCH(draw_exact)(columns, z, words);
}

void draw_repeats(const Columns& columns, int64_t z, uint32_t repeats_down, uint32_t* words,
                  size_t sheet_step) {
  HWY_DYNAMIC_DISPATCH(draw_repeats)(columns, z, repeats_down, words, sheet_step);
}

}  // namespace slimelab::density
#endif
