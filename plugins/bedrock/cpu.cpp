#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bedrock/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstring>
#include <optional>

#include "bedrock/layout.hpp"
#include "slimelab/bedrock/cpu_pages.hpp"
#include "slimelab/plugin.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::bedrock::HWY_NAMESPACE {

constexpr uint32_t kLanes = std::clamp(HWY_MAX_BYTES / 4, 4, 16);
using Bits [[gnu::vector_size(4 * kLanes)]] = uint32_t;

void draw_column(const Bitmap& bitmap, uint32_t column, PageCache& cache) {
  const int64_t x = bitmap.anchors.x0 + column;
  uint32_t* words = bitmap.words + size_t{column} * bitmap.pitch;
  for (uint32_t index = 0; index < bitmap.pages; ++index) {
    const int64_t z = bitmap.top + int64_t{index} * kPageBits;
    const uint32_t key = bedrock_key(x, z);
    const uint32_t* page = cache.page_of(x, z);
    for (uint32_t word = 0; word < kPageWords; ++word)
      words[index * kPageWords + word] = page[word ^ key / 32 % kPageWords];
  }
  for (uint32_t first = 0; first < bitmap.pages * kPageWords; first += kLanes) {
    Bits bits;
    std::memcpy(&bits, words + first, sizeof bits);
    shuffle(bits, bedrock_key(x, 0));
    std::memcpy(words + first, &bits, sizeof bits);
  }
}

HWY_INLINE bool any_of(const Bits& bits) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<uint32_t, kLanes> tag;
  auto all = hn::Zero(tag);
  for (size_t lane = 0; lane < kLanes; lane += hn::Lanes(tag))
    all = hn::Or(all, hn::LoadU(tag, reinterpret_cast<const uint32_t*>(&bits) + lane));
  return !hn::AllTrue(tag, hn::Eq(all, hn::Zero(tag)));
}

void draw_bitmap(const Bitmap& bitmap, PageCache& cache) {
  for (uint32_t column = 0; column < bitmap.columns; ++column) draw_column(bitmap, column, cache);
}

void scan_bitmap(const Bitmap& bitmap, const Scoring& scoring, const Query& query, Sink& sink) {
  for (uint32_t column = 0; column < bitmap.anchors.width; ++column) {
    for (uint32_t first = 0; first < bitmap.anchor_words(); first += kLanes) {
      const auto read = [&](uint32_t i, Bits& bits) {
        const auto& [dx, dz, flip] = scoring.terms[i];
        const uint32_t* words = bitmap.words + size_t{column + dx} * bitmap.pitch + first + dz / 32;
        Bits next;
        std::memcpy(&bits, words, sizeof bits);
        std::memcpy(&next, words + 1, sizeof next);
        bits = (bits >> dz % 32 | next << 1 << (31 - dz % 32)) ^ flip;
      };
      Bits hits;
      find_hits(
          scoring, read, [](const Bits& bits) { return any_of(bits); }, hits);
      for (uint32_t lane = any_of(hits) ? 0 : kLanes; lane < kLanes; ++lane)
        bitmap.report(hits[lane], column, first + lane, view_of(query.stencil().cells),
                      query.seeds[0], sink);
    }
  }
}

}  // namespace slimelab::bedrock::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::bedrock {

HWY_EXPORT(draw_bitmap);
HWY_EXPORT(scan_bitmap);

void scan_groups(const Bitmap& bitmap, const Query& query, int32_t threshold, Sink& sink) {
  const GroupSearch search{peeling::Finder::rounds_for(query), threshold};
  const peeling::Finder finder(query, search.rounds);
  for (uint32_t column = 0; column < bitmap.anchors.width; ++column) {
    for (uint32_t word = 0; word < bitmap.anchor_words(); ++word)
      search.in_word(bitmap, column, word, [&](int64_t x, int64_t z) {
        finder.take_trace(query.seeds[0], x, z, threshold, sink);
      });
  }
}

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Layout layout(query, kCpuBand, kCpuPrices);
    return {layout.parts(), layout.seconds(), kCpuPrices.setup};
  }

  void prepare(const Query& query, const Options& /*options*/) {
    layout_.emplace(query, kCpuBand, kCpuPrices);
    cache_ = PageCache(2);
    columns_ = 32 + 8 * int64_t{layout_->stencil().width};
    words_.resize(Bitmap::words_for(columns_, layout_->most_rows(), layout_->stencil()));
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Terms terms(query.stencil(), part.threshold());
    for_each_slice((*layout_)[part.index], columns_, [&](const Region& slice) {
      const Bitmap bitmap(slice, layout_->stencil(), words_.data());
      HWY_DYNAMIC_DISPATCH(draw_bitmap)(bitmap, cache_);
      if (query.stencil().is_for_groups())
        return scan_groups(bitmap, query, part.threshold(), sink);
      HWY_DYNAMIC_DISPATCH(scan_bitmap)(bitmap, terms.scoring(terms.list().data()), query, sink);
    });
  }

 private:
  std::optional<Layout> layout_;
  PageCache cache_{0};
  int64_t columns_ = 0;  ///< of anchors in one bitmap
  std::vector<uint32_t> words_;
};

}  // namespace slimelab::bedrock

SLIMELAB_PLUGIN(slimelab::bedrock::Cpu)
#endif
