// Each lane of 16 bits draws one block, a bit at a time, as cpu_shares.hpp describes. The one block
// in 140 that is left in doubt is drawn again by the plain rule.
#include "slimelab/bitmap/cpu_exact.hpp"

#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bitmap/cpu_exact.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::bitmap::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using LimbTag = hn::CappedTag<int16_t, kColumnGrain>;
using BlockTag = hn::RebindToUnsigned<LimbTag>;
using Limbs = hn::Vec<LimbTag>;
using Blocks = hn::Vec<BlockTag>;

/// The compiler turns the inner loop into this target's vectors.
void fill_strips(ExactColumns& columns) {
  const Salt salt = columns.salt;
  for (uint32_t first = 0; first < columns.count; first += kColumnGrain) {
    for (uint32_t i = 0; i < kRowKinds * kWordWidth; ++i) {
      const uint32_t kind = i / kWordWidth;
      const uint32_t dx = i % kWordWidth;
      const uint64_t* terms = &columns.terms[dx][first];
      auto& all = columns.strips[first / kColumnGrain].summands[kind][dx];
      for (size_t lane = 0; lane < kColumnGrain; ++lane) {
        const Summands<int16_t> one = column_summands(terms[lane], kind, salt);
        all.low[lane] = one.low;
        all.high[lane] = one.high;
        all.rest[lane] = one.rest;
        all.fifth[lane] = one.fifth;
      }
    }
  }
}

struct ExactRow {
  uint64_t term;
  Summands<int16_t> summands;
};

HWY_INLINE Limbs each(int16_t value) {
  return hn::Set(LimbTag(), value);
}

HWY_INLINE Limbs fifth_from(Limbs masked, Limb limb) {
  return hn::Add(hn::Mul(masked, each(limb.whole_fifth)), hn::MulHigh(masked, each(limb.fraction)));
}

/// Which lanes are slime. `closest` keeps the least of their fifths times five. Limbs and fifths
/// are 2^15 too low, as row_summands() makes them.
HWY_INLINE hn::Mask<LimbTag> draw_chunks(const auto& columns, size_t lane,
                                         const Summands<int16_t>& row, Salt salt, Limbs& closest) {
  constexpr Limb kLow = Limb::at(kLowLimb);
  constexpr Limb kHigh = Limb::at(kHighLimb);
  const LimbTag tag;
  const auto sum = [&](const auto& of_columns, int16_t of_row) HWY_ATTR {
    return hn::Add(hn::Load(tag, of_columns.data() + lane), each(of_row));
  };
  const Limbs low_sum = sum(columns.low, row.low);
  const Limbs minus_carry = hn::VecFromMask(tag, hn::Lt(low_sum, each(row.low)));
  const Limbs low = hn::And(low_sum, each(bits_from(kLowLimb, salt.scramble)));
  const Limbs high = hn::And(hn::Sub(sum(columns.high, row.high), minus_carry),
                             each(bits_from(kHighLimb, salt.scramble)));

  const Limbs rest = hn::Add(sum(columns.rest, row.rest), hn::Mul(low, each(kLow.rest)));
  const Limbs fifth =
      hn::Add(hn::Add(sum(columns.fifth, row.fifth), hn::MulHigh(rest, each(kFifthFromRest))),
              hn::Add(fifth_from(low, kLow), fifth_from(high, kHigh)));
  closest = hn::Min(closest, hn::Mul(fifth, each(5)));
  return hn::AndNot(hn::Lt(rest, hn::Zero(tag)), hn::Lt(fifth, each(INT16_MIN + kFirstFifthEnd)));
}

HWY_NOINLINE uint16_t careful_block(const ExactColumns& columns, uint32_t column,
                                    const ExactRow* rows) {
  uint32_t block = 0;
  HWY_UNROLL(16)
  for (uint32_t bit = 0; bit < kBlockSide * kBlockSide; ++bit) {
    const uint64_t state = columns.terms[bit % kBlockSide][column] + rows[bit / kBlockSide].term;
    block |= uint32_t{is_slime(state, columns.salt)} << bit;
  }
  return block;
}

/// A vector of blocks, from `column` on, in the four rows from `rows` on.
HWY_INLINE Blocks draw_blocks(const ExactColumns& columns, uint32_t column, const ExactRow* rows) {
  const LimbTag tag;
  const ExactColumns::Strip& strip = columns.strips[column / kColumnGrain];
  Blocks blocks = hn::Zero(BlockTag());
  Limbs closest = each(INT16_MAX);
  for (const ExactRow& row : std::span(rows, kBlockSide)) {
    HWY_UNROLL(4)
    for (const auto& summands : strip.summands[kind_of_row(row.term)]) {
      const auto slime =
          draw_chunks(summands, column % kColumnGrain, row.summands, columns.salt, closest);
      // An average with all ones or none shifts a bit in at the top.
      blocks = hn::AverageRound(blocks, hn::BitCast(BlockTag(), hn::VecFromMask(tag, slime)));
    }
  }
  auto in_doubt = hn::Lt(closest, each(INT16_MIN + kDoubt));
  while (HWY_UNLIKELY(!hn::AllFalse(tag, in_doubt))) {
    const auto lane = hn::FindFirstTrue(tag, in_doubt);
    const auto is_lane = hn::Eq(hn::Iota(tag, 0), each(lane));
    const Blocks block = hn::Set(BlockTag(), careful_block(columns, column + lane, rows));
    blocks = hn::IfThenElse(hn::RebindMask(BlockTag(), is_lane), block, blocks);
    in_doubt = hn::AndNot(is_lane, in_doubt);
  }
  return blocks;
}

void draw_exact(const ExactColumns& columns, int64_t z, uint32_t* words) {
  ExactRow rows[kWordHeight];
  for (uint32_t dz = 0; dz < kWordHeight; ++dz) {
    const uint64_t term = columns.is_mirrored ? -z_term(z + dz) : z_term(z + dz);
    rows[dz] = {term, row_summands(term, columns.salt)};
  }
  for (uint32_t column = 0; column < columns.count; column += hn::Lanes(BlockTag())) {
    const Blocks north = draw_blocks(columns, column, rows);
    const Blocks south = draw_blocks(columns, column, rows + kBlockSide);
    hn::StoreInterleaved2(north, south, BlockTag(), reinterpret_cast<uint16_t*>(words + column));
  }
}

}  // namespace slimelab::bitmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::bitmap {

HWY_EXPORT(fill_strips);
HWY_EXPORT(draw_exact);

ExactColumns::ExactColumns(const Tile& tile, const Seeds& seeds)
    : count(tile.pitch()),
      is_mirrored(seeds.rule().salt < 0),
      salt(Salt::of(is_mirrored ? ~seeds.rule().salt : seeds.rule().salt)) {
  const uint64_t flip = is_mirrored ? UINT64_MAX : 0;
  for (uint32_t column = 0; column < count; ++column) {
    const auto seed = static_cast<uint64_t>(seeds[tile.seed_index(column)]);
    const int64_t x = tile.x.at(0, tile.offset_of(column));
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) terms[dx][column] = (seed + x_term(x + dx)) ^ flip;
  }
  HWY_DYNAMIC_DISPATCH(fill_strips)(*this);
}

void draw_exact(const ExactColumns& columns, int64_t z, uint32_t* words) {
  HWY_DYNAMIC_DISPATCH(draw_exact)(columns, z, words);
}

}  // namespace slimelab::bitmap
#endif
