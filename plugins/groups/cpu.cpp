// The CPU scanner. It draws one row of words at a time, and peels it at once.

#include <optional>

#include "groups/groups.hpp"
#include "slimelab/bitmap/cpu_exact.hpp"
#include "slimelab/bitmap/cpu_repeats.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/simd/aligned.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "groups/cpu.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::groups::HWY_NAMESPACE {

/// One round for a row of words, whose neighbours at both ends can be read. Returns whether
/// anything is left. The loop is meant to become vector code.
bool peel_row(const uint32_t* HWY_RESTRICT above, const uint32_t* HWY_RESTRICT words,
              uint32_t grains, uint32_t* HWY_RESTRICT left) {
  uint32_t any = 0;
  for (int64_t i = 0; i < int64_t{grains} * bitmap::kColumnGrain; ++i) {
    left[i] = peeled_word(above[i], words[i], raised(above[i - 1], words[i - 1], 1),
                          raised(above[i + 1], words[i + 1], 1));
    any |= left[i];
  }
  return any != 0;
}

/// Lists the columns whose words are not empty, and returns their number.
uint32_t list_columns(const uint32_t* words, uint32_t grains, uint16_t* columns) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<uint32_t, 16> tag;
  uint32_t count = 0;
  for (uint32_t first = 0; first < grains * bitmap::kColumnGrain; first += hn::Lanes(tag)) {
    uint8_t bytes[8] = {};
    hn::StoreMaskBits(tag, hn::Ne(hn::Load(tag, words + first), hn::Zero(tag)), bytes);
    for (uint32_t bits = bytes[0] | bytes[1] << 8; bits != 0; bits &= bits - 1)
      columns[count++] = first + lowest_bit(bits);
  }
  return count;
}

}  // namespace slimelab::groups::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::groups {

HWY_EXPORT(peel_row);
HWY_EXPORT(list_columns);

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    return Method(query, options, bitmap::kCpuDevice, kCpuPrices).layout().plan();
  }

  void prepare(const Query& query, const Options& options) {
    method_.emplace(query, options, bitmap::kCpuDevice, kCpuPrices).prepare();
    const size_t words = kSheetStep * 2 * method_->layout().largest_tile().layers() + kGap;
    rows_ = simd::aligned_words(words);
    std::fill_n(rows_.get(), words, 0);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const bitmap::Layout& layout = method_->layout();
    const bitmap::TileRange piece = layout.piece(part.index);
    layout.for_each_tile(piece, [&](const Tile& tile) {
      if (layout.with_repeats()) {
        const bitmap::RepeatColumns columns(tile, query.seeds);
        scan(tile, query, part, sink, [&](int64_t z, uint32_t* words) {
          draw_repeats(columns, z, tile.z.repeats, words, kSheetStep);
        });
      } else {
        const bitmap::ExactColumns columns(tile, query.seeds);
        scan(tile, query, part, sink,
             [&](int64_t z, uint32_t* words) { draw_exact(columns, z, words); });
      }
    });
    method_->run_redraw_pass(piece, part.threshold(), sink);
  }

 private:
  /// A sheet has its last two rows before each round and after all, with a gap before each.
  static constexpr size_t kGap = 16, kRowStep = kGap + bitmap::kPitch,
                          kSheetStep = 2 * kRowStep * (kMostRounds + 1);

  uint32_t* words_of(uint32_t sheet, uint32_t round, uint32_t row) const {
    return rows_.get() + kGap + sheet * kSheetStep + (2 * round + row % 2) * kRowStep;
  }

  void scan(const Tile& tile, const Query& query, const Part& part, Sink& sink, auto draw) const {
    const TraceOffset offset = method_->offset();
    const Finder finder = method_->finder();
    const uint32_t grains = tile.pitch() / bitmap::kColumnGrain;
    const auto take = [&](const bitmap::WordPosition& position, uint32_t traces) {
      const Anchors anchors = tile.anchors(position);
      const int64_t seed = query.seeds[anchors.seed_index];
      flood_word(traces & anchors.bits, seed, anchors.x + TraceOffset::x(), anchors.z + offset.z(),
                 query.salt(), part.threshold(), [&](int32_t x, int32_t z) {
                   finder.take_trace(seed, x, z, part.threshold(), sink);
                 });
    };

    for (uint32_t row = 0; row < tile.rows(); ++row) {
      draw(tile.z.at(0, row * kWordHeight), words_of(0, 0, row));
      for (uint32_t sheet = 0; sheet < 2 * tile.z.repeats; sheet += 3 - tile.x.repeats) {
        bool has_traces = true;
        for (uint32_t round = 0; round < offset.rounds; ++round) {
          has_traces = HWY_DYNAMIC_DISPATCH(peel_row)(words_of(sheet, round, row + 1),
                                                      words_of(sheet, round, row), grains,
                                                      words_of(sheet, round + 1, row));
        }
        if (row == 0 || !has_traces) continue;
        const uint32_t* traces = words_of(sheet, offset.rounds, row);
        uint16_t columns[bitmap::kPitch];
        for (const uint32_t column :
             std::span(columns, HWY_DYNAMIC_DISPATCH(list_columns)(traces, grains, columns))) {
          if (column > 0 && tile.has_anchors(column - 1))
            take({sheet % 2, sheet / 2, column - 1, row - 1}, traces[column]);
        }
      }
    }
  }

  std::optional<Method> method_;
  simd::AlignedWords rows_;
};

}  // namespace slimelab::groups

SLIMELAB_PLUGIN(slimelab::groups::Cpu)
#endif
