// Fills pages of Bedrock's table, and turns their columns into words. The compiler makes this
// target's vectors of the loops.
#include "slimelab/bitmap/cpu_bedrock.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bitmap/cpu_bedrock.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "slimelab/bedrock/cpu_pages.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::bitmap::HWY_NAMESPACE {

using bedrock::kPageBits;
using bedrock::kPageWords;

constexpr uint32_t kLanes = std::clamp(HWY_MAX_BYTES / 4, 4, 16);
using Bits [[gnu::vector_size(4 * kLanes)]] = uint32_t;

/// Each step waits for a multiplication, so several vectors take theirs in turn.
void fill_page(uint32_t number, uint32_t* page) {
  constexpr uint32_t kChains = 8;
  const uint32_t first_key = number * kPageBits;
  uint32_t far_words[kPageBits];
  for (uint32_t i = 0; i < kPageBits; ++i) far_words[i] = first_key + i;
  for (uint32_t first = 0; first < kPageBits; first += kChains * kLanes) {
    Bits chains[kChains];
    std::memcpy(chains, far_words + first, sizeof chains);
    for (uint32_t index = 1; index <= kTwisterSteps; ++index) {
      HWY_UNROLL(8)
      for (Bits& words : chains) words = (words ^ words >> 30) * kTwisterFactor + index;
    }
    std::memcpy(far_words + first, chains, sizeof chains);
  }
  for (uint32_t word = 0; word < kPageWords; ++word) {
    uint32_t bits = 0;
    for (uint32_t bit = 0; bit < 32; ++bit) {
      const uint32_t i = 32 * word + bit;
      bits |= uint32_t{is_bedrock_slime_with(first_key + i, far_words[i])} << bit;
    }
    page[word] = bits;
  }
}

void shuffle_group(BedrockColumns::Group& HWY_RESTRICT group,
                   const BedrockColumns::Group& HWY_RESTRICT numbers, uint32_t count) {
  for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
    for (size_t column = 0; column < count; ++column)
      bedrock::shuffle(group.words[dx][column], numbers.words[dx][column]);
  }
}

/// The words that start `shift` rows into a group. They may end in the one below.
void pack_words(const BedrockColumns::Group& group, const BedrockColumns::Group& below,
                uint32_t shift, uint32_t count, uint32_t* HWY_RESTRICT words) {
  for (size_t column = 0; column < count; ++column) {
    uint32_t word = 0;
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const uint32_t rows = group.words[dx][column] >> shift | below.words[dx][column]
                                                                   << 1 << (31 - shift);
      word |= column_bits(rows) << dx;
    }
    words[column] = word;
  }
}

}  // namespace slimelab::bitmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::bitmap {

HWY_EXPORT(fill_page);
HWY_EXPORT(shuffle_group);
HWY_EXPORT(pack_words);

BedrockColumns::BedrockColumns(const Tile& tile) : tile_(tile), groups_(new Group[kGroups]) {
  for (uint32_t column = 0; column < tile.pitch(); ++column) {
    for (uint32_t dx = 0; dx < kWordWidth; ++dx)
      numbers_.words[dx][column] = bedrock_key(tile.x.at(0, tile.offset_of(column) + dx), 0);
  }
}

void BedrockColumns::draw(int64_t z, uint32_t* words) {
  const Group& group = group_of(z);
  const Group& below = group_of(z + kWordHeight - 1);
  HWY_DYNAMIC_DISPATCH(pack_words)(group, below, z & 31, tile_.pitch(), words);
}

const BedrockColumns::Group& BedrockColumns::group_of(int64_t z) {
  using bedrock::kPageWords;
  thread_local bedrock::PageCache cache(kCachedBands);
  const int64_t top = z & -int64_t{bedrock::kPageBits};
  const auto index = [](int64_t row) { return static_cast<uint64_t>(row) / 32 % kGroups; };
  Group* groups = &groups_[index(top)];
  if (std::exchange(tops_[index(top) / kPageWords], top) != top) {
    for (uint32_t column = 0; column < tile_.pitch(); ++column) {
      const int64_t x = tile_.x.at(0, tile_.offset_of(column));
      for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
        const uint32_t* page = cache.page_of(x + dx, top);
        const uint32_t swap = numbers_.words[dx][column] / 32 % kPageWords;
        for (uint32_t i = 0; i < kPageWords; ++i) groups[i].words[dx][column] = page[i ^ swap];
      }
    }
    for (uint32_t i = 0; i < kPageWords; ++i)
      HWY_DYNAMIC_DISPATCH(shuffle_group)(groups[i], numbers_, tile_.pitch());
  }
  return groups_[index(z)];
}

}  // namespace slimelab::bitmap

void slimelab::bedrock::PageCache::fill(uint32_t number, uint32_t* words) {
  using namespace bitmap;
  HWY_DYNAMIC_DISPATCH(fill_page)(number, words);
}
#endif
