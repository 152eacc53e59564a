// What the CPU and the CUDA scanner share: peeling in a bitmap's words, and the cut into tiles.
#pragma once

#include <cstdint>

#include "groups/prices.hpp"
#include "slimelab/bitmap/layout.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/exact.hpp"
#include "slimelab/peeling.hpp"

namespace slimelab::groups {

using namespace peeling;
using bitmap::Anchors;
using bitmap::kWordHeight;
using bitmap::kWordWidth;
using bitmap::Tile;

inline Description description() {
  return {.name = "groups",
          .version = "1.0",
          .summary = "groups of joined chunks: peels a packed bitmap, and fills from what is left",
          .features = kGroups | kSalt,
          .options = {
              Option::choice("repeats", "auto|always|never",
                             "whether chunks 2^17 apart share their work"),
              Option::integer("tile", 0, "the most anchors along a tile's side; 0 is no limit")}};
}

/// The word that starts so many rows of chunks above `word`.
SLIMELAB_HD constexpr uint32_t raised(uint32_t above, uint32_t word, uint32_t rows) {
  return word << kWordWidth * rows | above >> (32 - kWordWidth * rows);
}

/// One round for the word raised(above, word, 1), which so needs no word below. `west` and `east`
/// are its neighbours, raised alike.
SLIMELAB_HD constexpr uint32_t peeled_word(uint32_t above, uint32_t word, uint32_t west,
                                           uint32_t east) {
  constexpr uint32_t first = 0x11111111, last = first << (kWordWidth - 1);
  const uint32_t own = raised(above, word, 1);
  return peeled(own, raised(above, word, 2), word,
                (own << 1 & ~first) | (west >> (kWordWidth - 1) & first),
                (own >> 1 & ~last) | (east << (kWordWidth - 1) & last));
}

/// Calls report(x, z) for each trace in a word, unless their groups are too small.
template <class Report>
SLIMELAB_HD void flood_word(uint32_t traces, int64_t seed, int32_t x, int32_t z, Salt salt,
                            int32_t threshold, Report report) {
  Flood flood;
  for (uint32_t left = traces; left != 0; left &= left - 1)
    flood.add(lowest_bit(left) % kWordWidth, lowest_bit(left) / kWordWidth);
  if (!flood.may_reach(
          threshold, [&](int32_t dx, int32_t dz) { return is_slime(seed, x + dx, z + dz, salt); }))
    return;
  for (; traces != 0; traces &= traces - 1)
    report(x + lowest_bit(traces) % kWordWidth, z + lowest_bit(traces) / kWordWidth);
}

/// The traces of a tile's word of anchors lie one word to the east and one to the south, less a row
/// of chunks for each round.
struct TraceOffset {
  uint32_t rounds;

  SLIMELAB_HD static int32_t x() { return kWordWidth; }
  SLIMELAB_HD int32_t z() const { return static_cast<int32_t>(kWordHeight - rounds); }
};

class Method {
 public:
  /// The query must outlive it.
  Method(const Query& query, const Options& options, bitmap::Device device, const Prices& prices)
      : query_(query), offset_{Finder::rounds_for(for_groups(query))} {
    const Region watched = Finder(query, offset_.rounds).watched();
    Query tiled = query;
    tiled.region = {watched.x0 - TraceOffset::x(), watched.z0 - offset_.z(), watched.width,
                    watched.height};
    device.prices.hit = prices.hit;
    device.prices.redraw_row = prices.redraw_row;
    const bitmap::Demand demand{{3, 2},
                                prices.round * (offset_.rounds + 1) +
                                    bitmap::kWordBits * kTraceChance[offset_.rounds] * prices.trace,
                                hit_chance(query.stencil(), query.stencil().threshold),
                                options.integer("tile", 0, bitmap::kPeriod)};
    const std::string& repeats = options.text("repeats");
    layout_ = bitmap::Layout(tiled, demand, device, repeats == "always");
    if (repeats != "auto") return;
    const bitmap::Layout other(tiled, demand, device, true);
    if (other.seconds() < layout_.seconds()) layout_ = other;
  }

  const bitmap::Layout& layout() const { return layout_; }
  TraceOffset offset() const { return offset_; }
  Finder finder() const { return {query_, offset_.rounds, layout_.with_repeats()}; }

  /// Builds the table of gained chunks, if the redraw pass needs it.
  void prepare() const {
    if (layout_.with_repeats()) RedrawTable::gained(query_.salt());
  }

  /// A piece's share of the groups that the first draws may hide.
  void run_redraw_pass(const bitmap::TileRange& piece, int32_t threshold, Sink& sink) const {
    if (!layout_.with_repeats()) return;
    const Finder finding = finder();
    const RedrawPass pass{
        RedrawTable::gained(query_.salt()).view(), {}, {}, finding.watched(), 1, 1};
    const auto [first_row, end_row] = layout_.redraw_range(piece, pass.rows());
    for (uint64_t i = piece.first_seed; i < piece.end_seed; ++i) {
      const int64_t seed = query_.seeds[i];
      for (int64_t row = first_row; row < end_row; ++row) {
        pass.prefetch(seed, row);
        pass.for_each_chunk(seed, row, [&](int64_t x, int64_t z, int32_t /*sign*/) {
          finding.take_gained(seed, x, z, threshold, sink);
        });
      }
    }
  }

 private:
  static const Query& for_groups(const Query& query) {
    if (!query.stencil().is_for_groups()) throw Declined("it finds only groups");
    return query;
  }

  const Query& query_;
  TraceOffset offset_;
  bitmap::Layout layout_;
};

}  // namespace slimelab::groups
