// A tile's slime chunks as bits, made and searched with vector code.
#pragma once

#include <cstdint>
#include <vector>

#include "slimelab/query.hpp"
#include "tiled/strip.hpp"

namespace slimelab::tiled {

/// Rows of words are padded to whole vectors of at most this many lanes.
inline constexpr uint32_t kMostLanes = 16;

/// A strip with at least one match.
struct MatchedStrip {
  Strip strip;
  uint32_t matched;
};

/// Word (band, column) holds the chunks of rows 32 band to 32 band + 31 in that column, so each
/// lane of a vector works on a column of its own.
class Bitmap {
 public:
  /// Takes a tile of `width` x `height` chunks. The terms must stay valid.
  void set_tile(AxisTerms terms, uint32_t width, uint32_t height);

  /// Tests each chunk of the tile in one world.
  void fill(int64_t seed);

  /// Replaces `found` with the matches in one band of strips. `first` is its western strip.
  void search(View<Cell> cells, Strip first, uint32_t columns,
              std::vector<MatchedStrip>& found) const;

 private:
  AxisTerms terms_{};
  uint32_t width_ = 0, height_ = 0, pitch_ = 0;
  std::vector<uint32_t> x_low_, x_high_;  // F, split at bit 16
  std::vector<uint32_t> words_;
};

}  // namespace slimelab::tiled
