// Draws a tile by Bedrock Edition's rule on the CPU, a row of words at a time. Link
// slimelab::bitmap for it. cpu_bitmap.hpp is the easy way to use it.
#pragma once

#include <cstdint>
#include <memory>

#include "slimelab/bedrock/table.hpp"
#include "slimelab/bitmap/device.hpp"

namespace slimelab::bitmap {

/// It holds two pages of each column. Each thread also keeps the pages that it has filled lately.
class BedrockColumns {
 public:
  /// 32 rows of each column of chunks, by its column in the word and by word.
  struct alignas(64) Group {
    uint32_t words[kWordWidth][kPitch + 16];  // staggered over the cache's sets
  };

  /// The tile outlives it.
  explicit BedrockColumns(const Tile& tile);

  /// Writes the tile's pitch() words, whose first row of chunks is z. It is quick from north to
  /// south.
  void draw(int64_t z, uint32_t* words);

 private:
  static constexpr uint32_t kGroups = 2 * bedrock::kPageWords;

  const Group& group_of(int64_t z);

  const Tile& tile_;
  Group numbers_;  ///< the key of each column at z = 0
  std::unique_ptr<Group[]> groups_;
  int64_t tops_[2] = {INT64_MIN, INT64_MIN};  ///< the first rows of the two pages
};

}  // namespace slimelab::bitmap
