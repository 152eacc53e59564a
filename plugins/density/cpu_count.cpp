// A score is a sum of terms: a word of the window, and-ed with a mask, with its bits counted.
//
// For bounds, the lanes hold neighbouring words and share a mask. For exact scores they share a
// word and hold the masks of its 32 anchors. Either way a term is three instructions where the CPU
// can count bits in vectors, and nothing is shifted or shuffled.
#include "density/cpu_count.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "density/cpu_count.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "slimelab/simd/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::density::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace simd::HWY_NAMESPACE;

using SignedTag = hn::RebindToSigned<Tag>;
using Scores = hn::Vec<SignedTag>;

/// Picks one anchor's mask for all lanes.
struct OneAnchor {
  uint32_t anchor;

  HWY_INLINE Vector operator()(const auto& masks) const { return hn::Set(Tag(), masks[anchor]); }
};

/// Picks an anchor's mask for each lane.
struct AnchorsFrom {
  uint32_t first;

  HWY_INLINE Vector operator()(const auto& masks) const { return hn::LoadU(Tag(), &masks[first]); }
};

bool counts_bits_in_vectors() {
  return HWY_TARGET <= HWY_AVX3_DL;
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET <= HWY_AVX3_DL

/// Adds the bits of `words` that lie under the term's picked masks.
HWY_INLINE Vector tally(Vector counts, Vector words, const auto& term, auto pick) {
  return hn::Add(counts, hn::PopulationCount(hn::And(words, pick(term.masks))));
}

HWY_INLINE Vector total(Vector counts) {
  return counts;
}

#else  // Bits are counted by table look-up, so keep a count for each byte until the end.

HWY_INLINE Vector count_nibbles(Vector nibbles) {
  HWY_ALIGN static constexpr uint8_t kCounts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  return hn::TableLookupBytes(hn::LoadDup128(hn::Repartition<uint8_t, Tag>(), kCounts), nibbles);
}

HWY_INLINE Vector tally(Vector counts, Vector words, const auto& term, auto pick) {
  const Vector low = hn::And(words, pick(term.low));
  const Vector high = hn::And(hn::ShiftRight<4>(words), pick(term.high));
  return hn::Add(counts, hn::Add(count_nibbles(low), count_nibbles(high)));
}

HWY_INLINE Vector total(Vector counts) {
  const Vector even = hn::Set(Tag(), 0x00FF00FF);
  const Vector pairs = hn::Add(hn::And(counts, even), hn::And(hn::ShiftRight<8>(counts), even));
  return hn::ShiftRight<16>(hn::Add(pairs, hn::ShiftLeft<16>(pairs)));
}

#endif

HWY_INLINE Scores add_plane(Scores scores, Vector counts, int32_t weight) {
  const SignedTag tag;
  return hn::Add(scores, hn::Mul(hn::BitCast(tag, total(counts)), hn::Set(tag, weight)));
}

/// One bit for each lane that reaches `least`.
HWY_INLINE uint32_t reaching(Scores scores, int32_t least) {
  uint8_t bits[8] = {};
  hn::StoreMaskBits(SignedTag(), hn::Gt(scores, hn::Set(SignedTag(), least - 1)), bits);
  return bits[0] | bits[1] << 8;
}

/// Marks the blocks that reach `least` in two vectors of words, from `column` on.
HWY_INLINE void bound_words(const BoundCounter& bound, int32_t least, const uint32_t* row,
                            uint32_t column, Passed& passed) {
  const uint32_t* words = row + column;
  const Tag tag;
  const size_t lanes = hn::Lanes(tag);
  Scores north_west = hn::Zero(SignedTag());
  Scores north_east = north_west, south_west = north_west, south_east = north_west;
  for (const auto& group : bound.groups) {
    Vector nw = hn::Zero(tag);
    Vector ne = nw, sw = nw, se = nw;
    HWY_UNROLL(4)
    for (const auto& term : group.terms) {
      const Vector west = hn::LoadU(tag, words + term.offset);
      const Vector east = hn::LoadU(tag, words + term.offset + lanes);
      nw = tally(nw, west, term, OneAnchor{0});
      ne = tally(ne, east, term, OneAnchor{0});
      sw = tally(sw, west, term, OneAnchor{1});
      se = tally(se, east, term, OneAnchor{1});
    }
    north_west = add_plane(north_west, nw, group.weight);
    north_east = add_plane(north_east, ne, group.weight);
    south_west = add_plane(south_west, sw, group.weight);
    south_east = add_plane(south_east, se, group.weight);
  }
  const auto bits = [&](Scores west, Scores east) HWY_ATTR {
    return uint64_t{reaching(west, least) | reaching(east, least) << lanes} << column % 64;
  };
  passed.north[column / 64] |= bits(north_west, north_east);
  passed.south[column / 64] |= bits(south_west, south_east);
}

Passed count_planes(const BoundCounter& bound, int32_t least, const uint32_t* row,
                    uint32_t columns) {
  Passed passed;
  for (uint32_t column = 0; column < columns; column += 2 * hn::Lanes(Tag()))
    bound_words(bound, least, row, column, passed);
  return passed;
}

/// Marks those of some blocks in which an anchor reaches the threshold. They share the loading of
/// each mask. Their first anchor is at `first_bit` of the words at `columns`.
template <size_t kBlocks>
HWY_INLINE void screen_some(const ScoreCounter& screen, int32_t threshold, const uint32_t* row,
                            const size_t* columns, uint32_t first_bit, uint64_t* marks) {
  const Tag tag;
  for (uint32_t bit = first_bit; bit < first_bit + kWordBits / 2; bit += hn::Lanes(tag)) {
    Scores scores[kBlocks];  // NEON's vectors are not cleared by = {}
    for (Scores& score : scores) score = hn::Zero(SignedTag());
    for (const auto& group : screen.groups) {
      Vector counts[kBlocks];
      for (Vector& count : counts) count = hn::Zero(tag);
      for (const auto& term : group.terms) {
        for (size_t i = 0; i < kBlocks; ++i)
          counts[i] =
              tally(counts[i], hn::Set(tag, row[term.offset + columns[i]]), term, AnchorsFrom{bit});
      }
      for (size_t i = 0; i < kBlocks; ++i)
        scores[i] = add_plane(scores[i], counts[i], group.weight);
    }
    for (size_t i = 0; i < kBlocks; ++i)
      marks[columns[i] / 64] |= uint64_t{reaching(scores[i], threshold) != 0} << columns[i] % 64;
  }
}

/// Screens the marked blocks in one half of each word.
HWY_INLINE void screen_half(const ScoreCounter& screen, int32_t threshold, const uint32_t* row,
                            uint32_t first_bit, uint64_t* marks) {
  constexpr size_t kTogether = 4;
  size_t columns[kPitch];
  size_t count = 0;
  for (uint32_t i = 0; i < kPitch / 64; ++i) {
    for (; marks[i] != 0; marks[i] &= marks[i] - 1)
      columns[count++] = 64 * i + std::countr_zero(marks[i]);
  }
  for (; count >= kTogether; count -= kTogether)
    screen_some<kTogether>(screen, threshold, row, columns + count - kTogether, first_bit, marks);
  while (count > 0) screen_some<1>(screen, threshold, row, columns + --count, first_bit, marks);
}

void screen_blocks(const ScoreCounter& screen, int32_t threshold, const uint32_t* row,
                   Passed& passed) {
  screen_half(screen, threshold, row, 0, passed.north);
  screen_half(screen, threshold, row, kWordBits / 2, passed.south);
}

/// Goes by pairs of vectors. Where a pair holds a whole word, that is scored.
uint32_t score_word(const ScoreCounter& counter, int32_t threshold, const uint32_t* word,
                    BitRange bits, int32_t* scores) {
  const Tag tag;
  const uint32_t lanes = hn::Lanes(tag);
  if (2 * lanes == kWordBits) bits = {0, kWordBits};
  uint32_t hits = 0;
  for (uint32_t bit = bits.first; bit < bits.end; bit += 2 * lanes) {
    Scores first = hn::Zero(SignedTag());
    Scores second = first;
    for (const auto& group : counter.groups) {
      Vector first_counts = hn::Zero(tag);
      Vector second_counts = first_counts;
      HWY_UNROLL(4)
      for (const auto& term : group.terms) {
        const Vector chunks = hn::Set(tag, word[term.offset]);
        first_counts = tally(first_counts, chunks, term, AnchorsFrom{bit});
        second_counts = tally(second_counts, chunks, term, AnchorsFrom{bit + lanes});
      }
      first = add_plane(first, first_counts, group.weight);
      second = add_plane(second, second_counts, group.weight);
    }
    hn::StoreU(first, SignedTag(), scores + bit);
    hn::StoreU(second, SignedTag(), scores + bit + lanes);
    hits |= (reaching(first, threshold) | reaching(second, threshold) << lanes) << bit;
  }
  return hits;
}

}  // namespace slimelab::density::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::density {

HWY_EXPORT(counts_bits_in_vectors);
HWY_EXPORT(count_planes);
HWY_EXPORT(screen_blocks);
HWY_EXPORT(score_word);

bool counts_bits_in_vectors() {
  return HWY_DYNAMIC_DISPATCH(counts_bits_in_vectors)();
}

Passed count_planes(const BoundCounter& bound, int32_t least, const uint32_t* row,
                    uint32_t columns) {
  return HWY_DYNAMIC_DISPATCH(count_planes)(bound, least, row, columns);
}

void screen_blocks(const ScoreCounter& screen, int32_t threshold, const uint32_t* row,
                   Passed& passed) {
  HWY_DYNAMIC_DISPATCH(screen_blocks)(screen, threshold, row, passed);
}

uint32_t score_word(const ScoreCounter& counter, int32_t threshold, const uint32_t* word,
                    BitRange bits, int32_t* scores) {
  return HWY_DYNAMIC_DISPATCH(score_word)(counter, threshold, word, bits, scores);
}

}  // namespace slimelab::density
#endif
