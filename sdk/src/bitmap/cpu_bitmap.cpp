// A Scorer's bit counts, compiled once for each kind of CPU.
#include "slimelab/bitmap/cpu_bitmap.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bitmap/cpu_bitmap.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::bitmap::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<uint32_t, kBlockAnchors>;
using SignedTag = hn::RebindToSigned<Tag>;

/// A vector of scores. add(counts, term) adds the bits under one term to the lanes' counts.
template <class Add>
HWY_INLINE hn::Vec<SignedTag> weighted_sum(const Scorer& scorer, Add add) {
  const SignedTag tag;
  auto scores = hn::Zero(tag);
  for (const Scorer::Group& group : scorer.groups()) {
    auto counts = hn::Zero(Tag());
    for (const Scorer::Term& term : group.terms) add(counts, term);
    scores = hn::Add(scores, hn::Mul(hn::BitCast(tag, counts), hn::Set(tag, group.weight)));
  }
  return scores;
}

/// The lanes share a word, and hold the masks of neighbouring anchors.
void score_block(const Scorer& scorer, const uint32_t* word, uint32_t half, int32_t* scores) {
  const Tag tag;
  for (uint32_t index = 0; index < kBlockAnchors; index += hn::Lanes(tag)) {
    const auto add = [&](hn::Vec<Tag>& counts, const Scorer::Term& term) HWY_ATTR {
      const auto masks = hn::LoadU(tag, &term.masks[half * kBlockAnchors + index]);
      counts =
          hn::Add(counts, hn::PopulationCount(hn::And(masks, hn::Set(tag, word[term.offset]))));
    };
    hn::StoreU(weighted_sum(scorer, add), SignedTag(), scores + index);
  }
}

/// The lanes hold neighbouring words, and share a mask. A word that only other anchors reach may
/// lie outside the window, and is not read.
void score_row(const Scorer& scorer, int32_t least, const uint32_t* words, uint32_t columns,
               uint32_t bit, uint64_t* reaching) {
  const Tag tag;
  for (uint32_t column = 0; column < columns; column += hn::Lanes(tag)) {
    const auto add = [&](hn::Vec<Tag>& counts, const Scorer::Term& term) HWY_ATTR {
      if (term.masks[bit] == 0) return;
      const auto chunks = hn::LoadU(tag, words + column + term.offset);
      counts = hn::Add(counts, hn::PopulationCount(hn::And(chunks, hn::Set(tag, term.masks[bit]))));
    };
    const auto fails = hn::Lt(weighted_sum(scorer, add), hn::Set(SignedTag(), least));
    uint8_t bits[8] = {};
    hn::StoreMaskBits(SignedTag(), hn::Not(fails), bits);
    reaching[column / 64] |= (bits[0] | uint64_t{bits[1]} << 8) << column % 64;
  }
}

}  // namespace slimelab::bitmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::bitmap {

HWY_EXPORT(score_block);
HWY_EXPORT(score_row);

BlockScores Scorer::scores(const uint32_t* word, uint32_t half) const {
  BlockScores all;
  HWY_DYNAMIC_DISPATCH(score_block)(*this, word, half, all.data());
  return all;
}

std::array<uint64_t, kPitch / 64> Scorer::reaching(int32_t least, const uint32_t* words,
                                                   uint32_t columns, uint32_t bit) const {
  std::array<uint64_t, kPitch / 64> bits{};
  HWY_DYNAMIC_DISPATCH(score_row)(*this, least, words, columns, bit, bits.data());
  return bits;
}

}  // namespace slimelab::bitmap
#endif
