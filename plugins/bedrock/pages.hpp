// The pages of the table that a CPU thread has filled lately.
//
// 255 times the factor of x is -31, so columns 255 apart read nearly the same pages. The cache has
// a shelf for each x mod 255, with room for the pages of two bands.
#pragma once

#include <vector>

#include "bedrock/bitmap.hpp"

namespace slimelab::bedrock {

inline constexpr int64_t kCpuBand = 1 << 14;

class PageCache {
 public:
  struct Page {
    uint32_t number = UINT32_MAX;  ///< in the table
    uint32_t words[kPageWords] = {};
  };

  /// The place for the page that holds a chunk's key. It may have another.
  Page& place_for(int64_t x, int64_t z) {
    const uint32_t shelf = (x - INT32_MIN) % kShelves * 2 + static_cast<uint64_t>(z) / kCpuBand % 2;
    return pages_[shelf * kPagesInBand + bedrock_key(x, z) / kPageBits % kPagesInBand];
  }

 private:
  static constexpr size_t kShelves = 255, kPagesInBand = kCpuBand / kPageBits;

  std::vector<Page> pages_ = std::vector<Page>(kShelves * 2 * kPagesInBand);
};

}  // namespace slimelab::bedrock
